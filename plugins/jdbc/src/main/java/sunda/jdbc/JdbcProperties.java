package sunda.jdbc;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A user's properties, by key. No error shows a value, since a secret may have been given under the wrong key. */
final class JdbcProperties {
    private final Map<Key, String> values = new EnumMap<>(Key.class);

    JdbcProperties(Map<String, String> given) {
        given.forEach((spelling, value) -> {
            Key key = Key.of(spelling);
            String earlier = values.put(key, value);
            if (earlier != null && !earlier.equals(value)) {
                throw Errors.invalid("property '" + key
                        + "' is given twice, under two spellings and with different values;" + " keep one");
            }
        });
    }

    Optional<String> optional(Key key) {
        return Optional.ofNullable(values.get(key));
    }

    /** Takes a blank value for none, as Doris does. */
    Optional<String> present(Key key) {
        return optional(key).filter(value -> !value.isBlank());
    }

    String required(Key key, String meaning) {
        return present(key)
                .orElseThrow(() -> Errors.invalid("property '" + key + "' is missing; set it to " + meaning));
    }

    int number(Key key, int fallback, int least) {
        String problem = "property '" + key + "' must be a whole number from " + least + " to " + Integer.MAX_VALUE;
        int value;
        try {
            value = optional(key).map(text -> Integer.parseInt(text.strip())).orElse(fallback);
        } catch (NumberFormatException e) {
            throw Errors.invalid(problem);
        }
        if (value < least) {
            throw Errors.invalid(problem);
        }
        return value;
    }

    boolean flag(Key key, boolean fallback) {
        return switch (optional(key).orElse(String.valueOf(fallback)).strip().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw Errors.invalid("property '" + key + "' must be true or false");
        };
    }

    /** For uses in which something else says what to read. */
    void rejectSourceKeys(String reason) {
        reject(reason, Key.SCHEMA, Key.TABLE, Key.QUERY_SQL, Key.INSERT_SQL);
    }

    void reject(String reason, Key... keys) {
        for (Key key : keys) {
            if (values.containsKey(key)) {
                throw Errors.invalid("property '" + key + "' has no meaning here, since " + reason + "; remove it");
            }
        }
    }
}
