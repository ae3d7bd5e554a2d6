import com.acme.LinesPlugin;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sunda.spi.ScanContext;
import sunda.spi.Scanner;
import sunda.testkit.TestBatch;

/** Tests the scanner from Java alone. The same lines work inside JUnit. */
public final class LinesTest {
    private LinesTest() {}

    public static void main(String[] arguments) throws Exception {
        ScanContext context = new ScanContext(Map.of("location", "poem.txt"), Optional.empty(), Optional.empty(), 1024);
        try (Scanner scanner = new LinesPlugin().scanners().get(0).open(context)) {
            List<List<Object>> rows = TestBatch.readAll(scanner);
            if (!rows.equals(List.of(List.of(1L, "Between two islands"), List.of(2L, "the current runs")))) {
                throw new AssertionError(rows);
            }
        }
    }
}
