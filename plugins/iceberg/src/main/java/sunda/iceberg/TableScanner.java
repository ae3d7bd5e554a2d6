package sunda.iceberg;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import sunda.hadoop.Storage;
import sunda.spi.BatchWriter;
import sunda.spi.Field;
import sunda.spi.ScanRequest;
import sunda.spi.Scanner;

/** Reads all the splits of a table, one after another. It owns its lease of the storage. */
final class TableScanner implements Scanner {
    private final Settings settings;
    private final Optional<List<Field>> wanted;
    private final Storage storage;
    private final Map<String, Long> finished = new HashMap<>();
    private volatile DataPlan plan;
    private volatile SplitScanner current;
    private volatile boolean cancelled;

    TableScanner(Settings settings, Optional<List<Field>> wanted, Storage storage) {
        this.settings = settings;
        this.wanted = wanted;
        this.storage = storage;
    }

    @Override
    public List<Field> columns() {
        TableState state = TableFolder.open(settings, storage);
        List<Field> fields = ColumnTypes.fields(ColumnTypes.select(state.schema(), wanted));
        plan = new DataPlan(
                state, storage, settings.readOptions(), new ScanRequest(fields, List.of(), OptionalLong.empty()));
        return fields;
    }

    @Override
    public boolean next(BatchWriter batch) throws IOException {
        if (cancelled) {
            throw TableFiles.cancelled();
        }
        if (current == null) {
            DataSplit split = plan.next();
            current = split == null ? null : new SplitScanner(split, storage.share());
            return split != null;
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
        Optional.ofNullable(plan).ifPresent(DataPlan::cancel);
        Optional.ofNullable(current).ifPresent(SplitScanner::cancel);
    }

    @Override
    public Map<String, Long> statistics() {
        return Map.copyOf(finished);
    }

    @Override
    public void close() throws IOException {
        DataPlan planned = plan;
        try (storage;
                planned) {
            if (current != null) {
                current.close();
            }
        }
    }
}
