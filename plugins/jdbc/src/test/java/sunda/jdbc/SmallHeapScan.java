package sunda.jdbc;

import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import sunda.spi.Plugin;
import sunda.spi.ScanContext;
import sunda.spi.Scanner;
import sunda.testkit.TestBatch;
import sunda.testkit.TestContext;

/** A program for a JVM with a small heap: it prints the number of rows of a query. */
final class SmallHeapScan {
    private SmallHeapScan() {}

    /** Takes the reader's properties, each as KEY=VALUE. */
    public static void main(String[] arguments) throws Exception {
        Map<String, String> properties = Arrays.stream(arguments)
                .map(argument -> argument.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        Plugin plugin = new JdbcPlugin();
        plugin.start(new TestContext(PluginFixture.HOME, PluginFixture.HOME, ZoneOffset.UTC));
        long rows = 0;
        try (Scanner scanner =
                plugin.scanners().get(0).open(new ScanContext(properties, Optional.empty(), Optional.empty(), 8_192))) {
            for (boolean more = true; more; ) {
                try (TestBatch batch = new TestBatch(scanner.columns(), 8_192, 1 << 20)) {
                    more = scanner.next(batch.writer());
                    rows += batch.writer().column(0).size();
                }
            }
        }
        plugin.stop();
        System.out.println("rows=" + rows + ".");
    }
}
