package sunda.hudi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import sunda.spi.ErrorKind;
import sunda.spi.Field;
import sunda.spi.Filter;
import sunda.spi.PluginException;
import sunda.spi.ScanContext;
import sunda.spi.ScanPlan;
import sunda.spi.ScanRequest;
import sunda.spi.Scanner;
import sunda.spi.Table;
import sunda.spi.TableDefinition;
import sunda.testkit.TestBatch;
import sunda.testkit.TestContext;

/** The outcome of planning and scanning as the host does. Rows are sorted, and filters are not applied again. */
record Reads(List<List<Object>> rows, Map<String, Long> statistics) {
    static final HudiPlugin PLUGIN = new HudiPlugin();

    static {
        // Not the tables' zone, nor any row's.
        TimeZone.setDefault(TimeZone.getTimeZone("America/Los_Angeles"));
        PLUGIN.start(new TestContext(Path.of("."), Path.of("."), ZoneId.of("Asia/Tokyo")));
    }

    static Map<String, String> map(String... pairs) {
        Map<String, String> map = new HashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            map.put(pairs[i], pairs[i + 1]);
        }
        return map;
    }

    static Table open(String location, Map<String, String> options) throws Exception {
        options.put("location", location);
        return PLUGIN.catalogs()
                .get(0)
                .openTable(new TableDefinition(options, List.of()))
                .orElseThrow();
    }

    static List<Field> fields(Table table, String names) throws Exception {
        Map<String, Field> all = table.columns().stream().collect(Collectors.toMap(Field::name, field -> field));
        return names.isEmpty()
                ? List.of()
                : Stream.of(names.split(" ")).map(all::get).toList();
    }

    static ScanPlan plan(Table table, String columns, Filter... filters) throws Exception {
        return table.plan(new ScanRequest(fields(table, columns), List.of(filters), OptionalLong.empty()));
    }

    static Scanner scanner(ScanPlan plan, byte[] split) throws Exception {
        return PLUGIN.scanners()
                .get(0)
                .open(new ScanContext(plan.scannerProperties(), Optional.of(split), Optional.empty(), 4096));
    }

    /** @param columns names with spaces between */
    static Reads of(Table table, String columns, Filter... filters) throws Exception {
        try (ScanPlan plan = plan(table, columns, filters)) {
            return of(plan);
        }
    }

    static Reads of(ScanPlan plan) throws Exception {
        List<List<Object>> rows = new ArrayList<>();
        Map<String, Long> statistics = new HashMap<>();
        for (List<byte[]> splits; !(splits = plan.nextSplits(2)).isEmpty(); ) {
            for (byte[] split : splits) {
                try (Scanner scanner = scanner(plan, split)) {
                    rows.addAll(TestBatch.readAll(scanner));
                    scanner.statistics().forEach((name, value) -> statistics.merge(name, value, Long::sum));
                }
            }
        }
        statistics.putAll(plan.statistics());
        rows.sort(Comparator.comparing(Object::toString));
        return new Reads(rows, statistics);
    }

    /** Each row's values with spaces between. */
    List<String> text() {
        return rows.stream()
                .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining(" ")))
                .toList();
    }

    static Filter equal(String column, Object value) {
        return new Filter.Comparison(column, Filter.Operator.EQUAL, value);
    }

    static void assertFails(ErrorKind kind, ThrowingCallable call, String... parts) {
        assertThatThrownBy(call)
                .hasMessageContainingAll(parts)
                .isInstanceOfSatisfying(
                        PluginException.class, e -> assertThat(e.kind()).isEqualTo(kind));
    }
}
