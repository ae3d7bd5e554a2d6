package sunda.iceberg;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The plugin's own properties, each with all of its spellings. */
enum Key {
    CATALOG_TYPE("iceberg.catalog.type"),
    WAREHOUSE("warehouse"),
    REST_URI("iceberg.rest.uri", "uri"),
    REST_PREFIX("iceberg.rest.prefix", "prefix"),
    REST_TOKEN("iceberg.rest.oauth2.token", "token"),
    REST_CREDENTIAL("iceberg.rest.oauth2.credential", "credential"),
    REST_SCOPE("iceberg.rest.oauth2.scope", "scope"),
    REST_TOKEN_SERVER("iceberg.rest.oauth2.server-uri", "oauth2-server-uri"),
    REST_NESTED("iceberg.rest.nested-namespace-enabled"),
    LOCATION("location"),
    SYSTEM_TABLE("system_table"),
    ALLOW_MOVED_PATHS("allow_moved_paths"),
    SPLIT_SIZE("split_size"),
    COLUMNAR("columnar_reader");

    final List<String> spellings;

    Key(String... spellings) {
        this.spellings = List.of(spellings);
    }

    static Optional<Key> of(String spelling) {
        String lower = spelling.toLowerCase(Locale.ROOT);
        return Stream.of(values()).filter(key -> key.spellings.contains(lower)).findFirst();
    }

    @Override
    public String toString() {
        return spellings.get(0);
    }
}
