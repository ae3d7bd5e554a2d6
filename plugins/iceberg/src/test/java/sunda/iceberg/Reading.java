package sunda.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import sunda.spi.Catalog;
import sunda.spi.Field;
import sunda.spi.Filter;
import sunda.spi.FilterSupport;
import sunda.spi.ScanContext;
import sunda.spi.ScanPlan;
import sunda.spi.ScanRequest;
import sunda.spi.Scanner;
import sunda.spi.Table;
import sunda.spi.TableDefinition;
import sunda.testkit.TestBatch;

/** Reads as the host does. Each split goes to a new plugin object, as it would in another process. */
final class Reading {
    record Result(
            List<List<Object>> rows, List<byte[]> splits, List<FilterSupport> support, Map<String, Long> statistics) {}

    private Reading() {}

    static Map<String, String> properties(String... pairs) {
        Map<String, String> properties = new HashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            properties.put(pairs[i], pairs[i + 1]);
        }
        return properties;
    }

    static Table open(Object location, String... options) throws Exception {
        Map<String, String> properties = properties(options);
        properties.put("location", location.toString());
        return new IcebergPlugin()
                .catalogs()
                .get(0)
                .openTable(new TableDefinition(properties, List.of()))
                .orElseThrow();
    }

    static Catalog catalog(String type, String... options) throws Exception {
        Map<String, String> properties = properties(options);
        properties.put("iceberg.catalog.type", type);
        return new IcebergPlugin().catalogs().get(0).open(properties);
    }

    static Scanner scanner(String name, Map<String, String> properties, byte[] split) throws Exception {
        return new IcebergPlugin()
                .scanners().stream()
                        .filter(factory -> factory.name().equals(name))
                        .findFirst()
                        .orElseThrow()
                        .open(new ScanContext(properties, Optional.ofNullable(split), Optional.empty(), 8_192));
    }

    /** Reads these columns, or all of them, and closes the table. */
    static List<List<Object>> rows(Table table, String... columns) throws Exception {
        try (table) {
            return scan(table, columns.length == 0 ? table.columns() : fields(table, columns))
                    .rows();
        }
    }

    static List<Field> fields(Table table, String... names) throws Exception {
        List<Field> all = table.columns();
        return Stream.of(names)
                .map(name -> all.stream()
                        .filter(field -> field.name().equals(name))
                        .findFirst()
                        .orElseThrow())
                .toList();
    }

    static Result where(Table table, Filter filter) throws Exception {
        return scan(table, table.columns(), filter);
    }

    static Filter equal(String column, Object value) {
        return new Filter.Comparison(column, Filter.Operator.EQUAL, value);
    }

    static Result scan(Table table, List<Field> columns, Filter... filters) throws Exception {
        return scan(table, new ScanRequest(columns, List.of(filters), OptionalLong.empty()));
    }

    static Result scan(Table table, ScanRequest request) throws Exception {
        try (ScanPlan plan = table.plan(request)) {
            Result result = new Result(new ArrayList<>(), new ArrayList<>(), plan.filterSupport(), new HashMap<>());
            for (List<byte[]> next; !(next = plan.nextSplits(3)).isEmpty(); ) {
                assertThat(next).hasSizeLessThanOrEqualTo(3);
                result.splits().addAll(next);
            }
            result.statistics().putAll(plan.statistics());
            for (byte[] split : result.splits()) {
                try (Scanner scanner = scanner(plan.scanner(), plan.scannerProperties(), split)) {
                    assertThat(scanner.columns()).isEqualTo(request.columns());
                    TestBatch.readAll(scanner)
                            .forEach(row -> result.rows()
                                    .add(row.stream().map(Reading::comparable).toList()));
                    scanner.statistics()
                            .forEach((name, value) -> result.statistics().merge(name, value, Long::sum));
                }
            }
            return result;
        }
    }

    private static Object comparable(Object value) {
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }
}
