package sunda.hudi;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import sunda.spi.BatchWriter;
import sunda.spi.Field;
import sunda.spi.ScanContext;
import sunda.spi.ScanPlan;
import sunda.spi.ScanRequest;
import sunda.spi.Scanner;

/** Plans a table and reads its splits in turn, for a caller without a plan of its own. */
final class TableScanner implements Scanner {
    private final ScanContext context;
    private final Settings settings;
    private final Map<String, Long> finished = new HashMap<>();
    private HudiTable table;
    private ScanPlan plan;
    private List<Field> columns;
    private volatile SplitScanner current;
    private volatile boolean cancelled;

    TableScanner(ScanContext context, Settings settings) {
        this.context = context;
        this.settings = settings;
    }

    @Override
    public List<Field> columns() {
        table = HudiTable.open(context.properties(), settings.zone());
        List<Field> all = table.columns();
        // The host picks columns by name, and reports those that the table lacks.
        columns = context.columns()
                .map(wanted -> all.stream()
                        .filter(column ->
                                wanted.stream().anyMatch(field -> field.name().equalsIgnoreCase(column.name())))
                        .toList())
                .orElse(all);
        plan = table.plan(new ScanRequest(columns, List.of(), OptionalLong.empty()));
        return columns;
    }

    @Override
    public boolean next(BatchWriter batch) throws Exception {
        if (current == null) {
            List<byte[]> splits = plan.nextSplits(1);
            if (splits.isEmpty()) {
                return false;
            }
            current = new SplitScanner(context.properties(), settings, Split.decode(splits.get(0)));
        }
        if (cancelled) {
            current.cancel();
        }
        if (!current.next(batch)) {
            try (SplitScanner ended = current) {
                current = null;
                ended.statistics().forEach((name, value) -> finished.merge(name, value, Long::sum));
            }
        }
        return true;
    }

    @Override
    public void cancel() {
        cancelled = true;
        SplitScanner running = current;
        if (running != null) {
            running.cancel();
        }
    }

    @Override
    public Map<String, Long> statistics() {
        Map<String, Long> totals = new HashMap<>(finished);
        if (current != null) {
            current.statistics().forEach((name, value) -> totals.merge(name, value, Long::sum));
        }
        if (plan != null) {
            totals.putAll(plan.statistics());
        }
        return totals;
    }

    @Override
    public void close() throws IOException {
        try {
            if (current != null) {
                current.close();
            }
        } finally {
            if (table != null) {
                table.close();
            }
        }
    }
}
