package sunda.hive;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import sunda.hadoop.Storage;
import sunda.hive.plan.PlanSettings;
import sunda.spelling.Spelling;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.TimeUnit;

/** Sorts a user's properties by who reads them. No error shows a value, which may be a secret under the wrong key. */
final class UserProperties {
    static final String TIMESTAMP_UNIT = "hive.timestamp_unit";

    private final List<String> ownKeys;
    private final Map<String, String> own = new HashMap<>();
    private final Map<String, String> rest = new TreeMap<>();

    UserProperties(Map<String, String> given, List<String> ownKeys) {
        this.ownKeys = ownKeys;
        given.forEach((spelling, value) -> {
            String key = spelling.toLowerCase(Locale.ROOT);
            if (ownKeys.contains(key)) {
                putOnce(own, key, value);
            } else if (!Storage.takes(spelling) && !PlanSettings.takes(spelling)) {
                rest.put(spelling, value);
            }
        });
    }

    Optional<String> present(String key) {
        return Optional.ofNullable(own.get(key)).filter(value -> !value.isBlank());
    }

    String required(String key, String meaning) {
        return present(key).orElseThrow(() -> invalid("property '" + key + "' is missing; set it to " + meaning));
    }

    /** Microseconds reach every year that Hive has, and nanoseconds only 1677 to 2262, so the user chooses. */
    TimeUnit timestampUnit() {
        return switch (present(TIMESTAMP_UNIT).orElse("microsecond").strip().toLowerCase(Locale.ROOT)) {
            case "microsecond" -> TimeUnit.MICROSECOND;
            case "nanosecond" -> TimeUnit.NANOSECOND;
            default -> throw invalid("property '" + TIMESTAMP_UNIT + "' must be microsecond or nanosecond");
        };
    }

    /** Those that are not the caller's own, the storage's or the planner's. */
    Map<String, String> rest() {
        return rest;
    }

    List<String> knownKeys() {
        List<String> keys = new ArrayList<>(ownKeys);
        keys.addAll(Storage.COMMON_KEYS);
        keys.addAll(PlanSettings.keys());
        return keys;
    }

    static void putOnce(Map<String, String> values, String key, String value) {
        String earlier = values.put(key, value);
        if (earlier != null && !earlier.equals(value)) {
            throw invalid("property '" + key + "' is given twice, with different values; keep one");
        }
    }

    static PluginException unknown(String key, String where, Collection<String> known) {
        return invalid("unknown property '" + key + "'" + where + "; the nearest is '"
                + Spelling.nearest(key, known).orElseThrow() + "'");
    }

    static PluginException invalid(String message) {
        return new PluginException(ErrorKind.INVALID_INPUT, message);
    }
}
