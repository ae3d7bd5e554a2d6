package sunda.hive.read;

import java.util.List;
import java.util.Map;
import sunda.hadoop.Storage;
import sunda.spi.Filter;

/** What a plan hands to every one of its scanners. */
public final class ScanSettings {
    private ScanSettings() {}

    /** They hold secrets. The reader applies no filter, so the host must check each one that is not on a partition. */
    public static Map<String, String> properties(Storage storage, List<Filter> filters) {
        return storage.properties();
    }
}
