package sunda.paimon;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sunda.spi.CatalogFactory;
import sunda.spi.Field;
import sunda.spi.Filter;
import sunda.spi.ScanContext;
import sunda.spi.ScanPlan;
import sunda.spi.ScanRequest;
import sunda.spi.Scanner;
import sunda.spi.ScannerFactory;
import sunda.spi.Table;
import sunda.spi.TableDefinition;
import sunda.testkit.TestBatch;

/** Uses the plugin as the host does. */
final class Reads {
    static final CatalogFactory CATALOGS = new PaimonPlugin().catalogs().get(0);
    static final ScannerFactory SCANNERS = new PaimonPlugin().scanners().get(0);

    private Reads() {}

    static Table open(Map<String, String> options) throws Exception {
        return CATALOGS.openTable(new TableDefinition(options, List.of())).orElseThrow();
    }

    /** Every column, and whatever rows the plan gives: the filters are not applied again. */
    static List<List<Object>> read(Table table, Filter... filters) throws Exception {
        return read(table, new ScanRequest(table.columns(), List.of(filters), OptionalLong.empty()));
    }

    static List<List<Object>> read(Table table, ScanRequest request) throws Exception {
        List<List<Object>> rows = new ArrayList<>();
        try (ScanPlan plan = table.plan(request)) {
            for (byte[] split : splits(plan)) {
                try (Scanner scanner = scanner(plan, split)) {
                    rows.addAll(TestBatch.readAll(scanner));
                }
            }
        }
        return rows;
    }

    static ScanRequest select(Table table, String... names) throws Exception {
        Map<String, Field> byName = table.columns().stream().collect(Collectors.toMap(Field::name, field -> field));
        return new ScanRequest(Stream.of(names).map(byName::get).toList(), List.of(), OptionalLong.empty());
    }

    static List<byte[]> splits(ScanPlan plan) throws Exception {
        List<byte[]> all = new ArrayList<>();
        for (List<byte[]> some; !(some = plan.nextSplits(2)).isEmpty(); ) {
            all.addAll(some);
        }
        return all;
    }

    static Scanner scanner(ScanPlan plan, byte[] split) throws Exception {
        return SCANNERS.open(new ScanContext(plan.scannerProperties(), Optional.of(split), Optional.empty(), 8_192));
    }

    static Scanner direct(TestTable table) throws Exception {
        return SCANNERS.open(new ScanContext(
                Map.of("location", table.folder.toString()), Optional.empty(), Optional.empty(), 8_192));
    }

    static Filter equal(String column, Object value) {
        return new Filter.Comparison(column, Filter.Operator.EQUAL, value);
    }
}
