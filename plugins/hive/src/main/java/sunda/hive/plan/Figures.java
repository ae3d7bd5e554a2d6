package sunda.hive.plan;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;

/** One scan's totals for {@code EXPLAIN ANALYZE}. Thread-safe. */
final class Figures {
    enum Figure {
        FIRST_SPLIT_MICROS,
        DIRECTORIES_LISTED,
        DIRECTORIES_EMPTY,
        DIRECTORIES_CACHED,
        FILES_LISTED,
        PARTITION_CALLS,
        LARGEST_PARTITION_BATCH,
        PARTITIONS_CACHED,
        PARTITIONS_DROPPED;

        private final String label = name().toLowerCase(Locale.ROOT);
    }

    private static final Figure[] ALL = Figure.values();

    private final AtomicLongArray values = new AtomicLongArray(ALL.length);

    void add(Figure figure, long amount) {
        values.addAndGet(figure.ordinal(), amount);
    }

    void raise(Figure figure, long value) {
        values.accumulateAndGet(figure.ordinal(), value, Math::max);
    }

    long get(Figure figure) {
        return values.get(figure.ordinal());
    }

    Map<String, Long> read() {
        Map<String, Long> all = new LinkedHashMap<>();
        for (Figure figure : ALL) {
            all.put(figure.label, get(figure));
        }
        return all;
    }
}
