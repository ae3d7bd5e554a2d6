package sunda.paimon;

import java.util.HashMap;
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

/** A user's properties. No error shows a value, since a secret may have been given under the wrong key. */
final class PaimonProperties {
    static final String CATALOG_TYPE = "paimon.catalog.type";
    static final String WAREHOUSE = "warehouse";
    private static final String LOCATION = "location";
    private static final String METASTORE_URIS = "hive.metastore.uris";

    private final Map<String, String> values = new HashMap<>();

    private PaimonProperties(Map<String, String> given, List<String> own, boolean takesMetastore) {
        given.forEach((spelling, value) -> {
            String key = spelling.toLowerCase(Locale.ROOT);
            if (own.contains(key)) {
                String earlier = values.put(key, value);
                if (earlier != null && !earlier.equals(value)) {
                    throw invalid("property '" + key + "' is given twice, with different values; keep one");
                }
            } else if (!Storage.takes(spelling) && !(takesMetastore && Metastore.takes(spelling))) {
                throw invalid("unknown property '" + spelling + "'; the nearest is '" + nearest(key, own) + "'");
            }
        });
    }

    private static String nearest(String key, List<String> own) {
        return Spelling.nearest(
                        key,
                        Stream.concat(own.stream(), Storage.COMMON_KEYS.stream())
                                .toList())
                .orElseThrow();
    }

    static PaimonProperties ofCatalog(Map<String, String> given) {
        return new PaimonProperties(given, List.of(CATALOG_TYPE, WAREHOUSE, METASTORE_URIS), true);
    }

    static PaimonProperties ofTable(Map<String, String> given) {
        return new PaimonProperties(given, List.of(LOCATION), false);
    }

    Optional<String> present(String key) {
        return Optional.ofNullable(values.get(key)).filter(value -> !value.isBlank());
    }

    String required(String key, String meaning) {
        return present(key).orElseThrow(() -> invalid("property '" + key + "' is missing; set it to " + meaning));
    }

    String location() {
        return required(LOCATION, "the table's folder");
    }

    static PluginException invalid(String message) {
        return new PluginException(ErrorKind.INVALID_INPUT, message);
    }
}
