package sunda.iceberg;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import sunda.hadoop.Storage;
import sunda.metastore.Metastore;
import sunda.spelling.Spelling;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** A user's properties, by key. No error shows a value, since a secret may have been given under the wrong key. */
final class Settings {
    private final Map<Key, String> values = new EnumMap<>(Key.class);

    Settings(Map<String, String> given) {
        given.forEach((spelling, value) -> {
            Key key = Key.of(spelling).orElse(null);
            if (key != null) {
                String earlier = values.put(key, value);
                if (earlier != null && !earlier.equals(value)) {
                    throw invalid("property '" + key + "' is given twice, with different values; keep one");
                }
            } else if (!Storage.takes(spelling) && !Metastore.takes(spelling)) {
                throw unknown(spelling);
            }
        });
    }

    private static PluginException unknown(String spelling) {
        List<String> known = new ArrayList<>(Storage.COMMON_KEYS);
        known.add("hive.metastore.uris");
        Stream.of(Key.values()).forEach(key -> known.addAll(key.spellings));
        String nearest = Spelling.nearest(spelling, known).orElseThrow();
        return invalid("unknown property '" + spelling + "'; did you mean '" + nearest + "'?");
    }

    /** Refuses the keys that mean nothing to one use. Those that tune reading are always taken. */
    Settings only(String use, Key... taken) {
        for (Key key : values.keySet()) {
            if (key != Key.SPLIT_SIZE && key != Key.COLUMNAR && !List.of(taken).contains(key)) {
                throw invalid("property '" + key + "' has no meaning for " + use + "; remove it");
            }
        }
        return this;
    }

    Optional<String> optional(Key key) {
        return Optional.ofNullable(values.get(key)).filter(value -> !value.isBlank());
    }

    String required(Key key, String meaning) {
        return optional(key).orElseThrow(() -> invalid("property '" + key + "' is missing; set it to " + meaning));
    }

    boolean flag(Key key, boolean fallback) {
        return switch (optional(key).orElse(String.valueOf(fallback)).strip().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw invalid("property '" + key + "' must be true or false");
        };
    }

    ReadOptions readOptions() {
        Optional<String> size = optional(Key.SPLIT_SIZE).map(String::strip);
        if (size.isPresent() && !size.get().matches("[1-9][0-9]{0,17}")) {
            throw invalid("property '" + Key.SPLIT_SIZE + "' must be a positive number of bytes");
        }
        return new ReadOptions(size.map(Long::valueOf), flag(Key.COLUMNAR, true));
    }

    static PluginException invalid(String message) {
        return new PluginException(ErrorKind.INVALID_INPUT, message);
    }
}
