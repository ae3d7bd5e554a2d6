package sunda.hudi;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import sunda.hadoop.Storage;
import sunda.metastore.Metastore;
import sunda.spelling.Spelling;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** The checked properties of a catalog, a table or a scanner. */
final class Settings {
    private static final String LOCATION = "location";
    private static final String READ_OPTIMIZED = "read_optimized";
    private static final String SYNCED_PARTITIONS = "use_hive_sync_partition";
    private static final String MERGE_MEMORY = "merge_memory_bytes";
    private static final String SPILL_DIR = "spill_dir";
    private static final String TIME_ZONE = "timeline_time_zone";

    private final Map<String, String> own = new HashMap<>();
    private final ZoneId zone;
    private final long mergeMemory;

    static Settings ofCatalog(Map<String, String> properties, ZoneId zone) {
        return new Settings(properties, zone, List.of(SYNCED_PARTITIONS, "hive.metastore.uris"), Metastore::takes);
    }

    static Settings ofTable(Map<String, String> properties, ZoneId zone) {
        return new Settings(properties, zone, List.of(LOCATION, READ_OPTIMIZED), key -> false);
    }

    private Settings(Map<String, String> properties, ZoneId defaultZone, List<String> keys, Predicate<String> others) {
        List<String> known = new ArrayList<>(keys);
        known.addAll(List.of(MERGE_MEMORY, SPILL_DIR, TIME_ZONE));
        properties.forEach((key, value) -> {
            if (Storage.takes(key) || others.test(key)) {
                return;
            }
            String name = key.toLowerCase(Locale.ROOT);
            if (!known.contains(name)) {
                throw invalid("unknown property '" + key + "'; the nearest known one is '"
                        + Spelling.nearest(name, known).orElseThrow() + "'");
            }
            if (own.put(name, value) != null) {
                throw invalid("property '" + name + "' is given twice");
            }
        });
        zone = parse(TIME_ZONE, "a time zone", ZoneId::of).orElse(defaultZone);
        mergeMemory =
                parse(MERGE_MEMORY, "a positive number", Settings::positive).orElseGet(Settings::shareOfHeap);
    }

    String location() {
        String location = own.getOrDefault(LOCATION, "");
        if (location.isEmpty()) {
            throw invalid("a Hudi table needs a LOCATION: the folder that holds .hoodie");
        }
        return location;
    }

    boolean readOptimized() {
        return flag(READ_OPTIMIZED);
    }

    boolean syncedPartitions() {
        return flag(SYNCED_PARTITIONS);
    }

    /** The zone of the instant times of a table that says only that they are local. */
    ZoneId zone() {
        return zone;
    }

    long mergeMemory() {
        return mergeMemory;
    }

    String spillDir() {
        return own.getOrDefault(SPILL_DIR, System.getProperty("java.io.tmpdir"));
    }

    /** Defaults are left out, since they depend on the process that scans. */
    Map<String, String> forScanners(Storage storage) {
        Map<String, String> properties = new HashMap<>(own);
        properties.keySet().retainAll(List.of(MERGE_MEMORY, SPILL_DIR));
        properties.putAll(storage.properties());
        return properties;
    }

    private boolean flag(String key) {
        return parse(key, "true or false", text -> switch (text.toLowerCase(Locale.ROOT)) {
                    case "true" -> true;
                    case "false" -> false;
                    default -> throw new IllegalArgumentException();
                })
                .orElse(false);
    }

    private <T> Optional<T> parse(String key, String expected, Function<String, T> parser) {
        try {
            return Optional.ofNullable(own.get(key)).map(parser);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw invalid("property '" + key + "' must be " + expected + ", not '" + own.get(key) + "'");
        }
    }

    private static long positive(String text) {
        long value = Long.parseLong(text);
        if (value <= 0) {
            throw new IllegalArgumentException();
        }
        return value;
    }

    /** With a merge on every core, they take a quarter of the heap. */
    private static long shareOfHeap() {
        Runtime runtime = Runtime.getRuntime();
        return Math.min(256L << 20, runtime.maxMemory() / 4 / runtime.availableProcessors());
    }

    private static PluginException invalid(String message) {
        return new PluginException(ErrorKind.INVALID_INPUT, message);
    }
}
