package sunda.spi;

import java.util.List;
import java.util.Map;

/** How a table will be read. Calls may come from different threads, one at a time. */
public interface ScanPlan extends Resource {
    /** One mark for each filter of the request, in order. */
    List<FilterSupport> filterSupport();

    /** The name of the scanner factory, of the same plugin, that reads the splits. */
    String scanner();

    /** What every scanner needs beside its split. Secrets go here, and are never shown. */
    default Map<String, String> scannerProperties() {
        return Map.of();
    }

    /**
     * Gives at most {@code max} more splits, or none at the end. A split is plain bytes without secrets, which any
     * process that has the plugin can scan.
     */
    List<byte[]> nextSplits(int max) throws Exception;

    /**
     * Totals of the planning so far, by name, for {@code EXPLAIN ANALYZE}. A partitioned table reports
     * {@code partitions_read} and {@code partitions_total}. Asked after each {@link #nextSplits}, so it must be cheap.
     */
    default Map<String, Long> statistics() {
        return Map.of();
    }

    /** One line for {@code EXPLAIN}, without secrets. */
    default String describe() {
        return "";
    }
}
