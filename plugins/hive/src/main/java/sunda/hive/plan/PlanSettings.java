package sunda.hive.plan;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import sunda.hive.cache.CacheKind;
import sunda.hive.cache.CacheLimits;
import sunda.spelling.Spelling;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** The properties that steer listing, partition batches and caches. */
public final class PlanSettings {
    static final String RECURSIVE = "hive.recursive_directories";
    static final String BATCH = "hive.hms_partitions_batch_size_per_rpc";
    private static final String ENTRY_BYTES = "hive.file_listing_cache_entry_max_bytes";
    static final String PENDING_BYTES = "hive.file_listing_cache_pending_max_bytes";

    private static final String CACHE = "meta.cache.hive.";
    private static final List<String> KEYS = allKeys();

    final boolean recursive;
    final int batchSize;
    final long entryBytes;
    final long pendingBytes;
    final Map<CacheKind, CacheLimits> limits = new EnumMap<>(CacheKind.class);

    private PlanSettings(Map<String, String> properties) {
        recursive = flag(properties, RECURSIVE);
        batchSize = (int) number(properties, BATCH, 5_000, 1, Integer.MAX_VALUE);
        entryBytes = number(properties, ENTRY_BYTES, 8L << 20, 0, Long.MAX_VALUE);
        pendingBytes = number(properties, PENDING_BYTES, 64L << 20, 0, Long.MAX_VALUE);
        for (CacheKind kind : CacheKind.values()) {
            String prefix = CACHE + kind.label();
            CacheLimits defaults = kind.defaults();
            CacheLimits given = new CacheLimits(
                    number(properties, prefix + ".ttl-second", defaults.seconds(), -1, Integer.MAX_VALUE),
                    (int) number(properties, prefix + ".capacity", defaults.entries(), 0, Integer.MAX_VALUE),
                    number(properties, prefix + ".max-bytes", defaults.bytes(), 0, Long.MAX_VALUE));
            limits.put(kind, flag(properties, prefix + ".enable") ? given : CacheLimits.OFF);
        }
    }

    /** Whether {@link #read} judges this key. It refuses the unknown ones under {@code meta.cache.}. */
    public static boolean takes(String key) {
        return key.startsWith("meta.cache.") || KEYS.contains(key);
    }

    /** Every known key, for spelling suggestions. */
    public static List<String> keys() {
        return KEYS;
    }

    /** Ignores the keys that it does not take. */
    public static PlanSettings read(Map<String, String> properties) {
        for (String key : properties.keySet()) {
            if (takes(key) && !KEYS.contains(key)) {
                throw invalid("unknown property '" + key + "'; did you mean '"
                        + Spelling.nearest(key, KEYS).orElseThrow() + "'?");
            }
        }
        return new PlanSettings(properties);
    }

    private static List<String> allKeys() {
        List<String> keys = new ArrayList<>(List.of(RECURSIVE, BATCH, ENTRY_BYTES, PENDING_BYTES));
        for (CacheKind kind : CacheKind.values()) {
            for (String limit : List.of(".enable", ".ttl-second", ".capacity", ".max-bytes")) {
                keys.add(CACHE + kind.label() + limit);
            }
        }
        return List.copyOf(keys);
    }

    private static long number(Map<String, String> properties, String key, long fallback, long least, long most) {
        String text = properties.get(key);
        try {
            long value = text == null ? fallback : Long.parseLong(text.strip());
            if (value >= least && value <= most) {
                return value;
            }
        } catch (NumberFormatException malformed) {
            // The message below says more.
        }
        throw invalid(key + " must be a whole number from " + least + " to " + most + ", not '" + text + "'");
    }

    private static boolean flag(Map<String, String> properties, String key) {
        String text = properties.getOrDefault(key, "true").strip();
        if (!text.matches("(?i)true|false")) {
            throw invalid(key + " must be true or false, not '" + text + "'");
        }
        return Boolean.parseBoolean(text);
    }

    private static PluginException invalid(String message) {
        return new PluginException(ErrorKind.INVALID_INPUT, message);
    }
}
