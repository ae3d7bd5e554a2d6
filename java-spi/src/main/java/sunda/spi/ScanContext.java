package sunda.spi;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a scanner is to read.
 *
 * @param properties the user's properties, or those of {@link ScanPlan#scannerProperties}
 * @param split one of {@link ScanPlan#nextSplits}; absent when the scanner is used without a plan
 * @param columns the columns that the host needs, perhaps none; absent when the scanner decides
 * @param batchRows the most rows that one batch takes
 */
public record ScanContext(
        Map<String, String> properties, Optional<byte[]> split, Optional<List<Field>> columns, int batchRows) {
    /** Shows no property, since some are secrets. */
    @Override
    public String toString() {
        return "ScanContext" + properties.keySet();
    }
}
