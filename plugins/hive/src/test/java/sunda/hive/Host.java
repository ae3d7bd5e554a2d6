package sunda.hive;

import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import sunda.spi.Catalog;
import sunda.spi.Field;
import sunda.spi.Filter;
import sunda.spi.ScanContext;
import sunda.spi.ScanPlan;
import sunda.spi.ScanRequest;
import sunda.spi.Scanner;
import sunda.spi.Table;
import sunda.spi.TableDefinition;
import sunda.testkit.TestBatch;
import sunda.testkit.TestContext;

/** Uses the plugin as the host does. */
final class Host implements AutoCloseable {
    final HivePlugin plugin = new HivePlugin();

    Host() {
        plugin.start(new TestContext(Path.of("target"), Path.of("target"), ZoneOffset.UTC));
    }

    static String variable(String name) {
        return Objects.requireNonNull(System.getenv(name), name + " is not set; run the tests under bin/lake-servers");
    }

    static Map<String, String> with(Map<String, String> properties, String... pairs) {
        Map<String, String> more = new HashMap<>(properties);
        for (int i = 0; i < pairs.length; i += 2) {
            more.put(pairs[i], pairs[i + 1]);
        }
        return more;
    }

    static List<Object> row(Object... cells) {
        return Arrays.asList(cells);
    }

    static Filter equal(String column, Object value) {
        return new Filter.Comparison(column, Filter.Operator.EQUAL, value);
    }

    Catalog catalog(Map<String, String> properties) throws Exception {
        return plugin.catalogs().get(0).open(properties);
    }

    Table external(Map<String, String> options, List<Field> columns) throws Exception {
        return plugin.catalogs()
                .get(0)
                .openTable(new TableDefinition(options, columns))
                .orElseThrow();
    }

    static ScanPlan plan(Table table, Filter... filters) throws Exception {
        return table.plan(new ScanRequest(table.columns(), List.of(filters), OptionalLong.empty()));
    }

    /** Every column, and whatever rows the plan gives: the filters are not applied again. */
    List<List<Object>> read(Table table, Filter... filters) throws Exception {
        try (ScanPlan plan = plan(table, filters)) {
            return read(plan, table.columns());
        }
    }

    List<List<Object>> read(ScanPlan plan, List<Field> columns) throws Exception {
        List<List<Object>> rows = new ArrayList<>();
        while (true) {
            plan.whenReady(2)
                    .handle((result, failure) -> result)
                    .toCompletableFuture()
                    .join();
            List<byte[]> splits = plan.nextSplits(2);
            if (splits.isEmpty()) {
                return rows;
            }
            for (byte[] split : splits) {
                ScanContext context =
                        new ScanContext(plan.scannerProperties(), Optional.of(split), Optional.of(columns), 1_024);
                try (Scanner scanner = plugin.scanners().get(0).open(context)) {
                    rows.addAll(TestBatch.readAll(scanner));
                }
            }
        }
    }

    @Override
    public void close() {
        plugin.stop();
    }
}
