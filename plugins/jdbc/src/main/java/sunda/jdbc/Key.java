package sunda.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import sunda.spelling.Spelling;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** The properties that users may give. */
enum Key {
    JDBC_URL("location"),
    USER("jdbc_user"),
    PASSWORD("jdbc_password"),
    DRIVER_URL("jdbc_driver_url"),
    DRIVER_CLASS("jdbc_driver_class"),
    CHECKSUM("jdbc_driver_checksum"),
    CONNECTION_POOL_MIN_SIZE,
    CONNECTION_POOL_MAX_SIZE,
    CONNECTION_POOL_MAX_WAIT_TIME,
    CONNECTION_POOL_MAX_LIFE_TIME,
    CONNECTION_POOL_KEEP_ALIVE,
    PUSHDOWN,
    TABLE_TYPE,
    ZERO_DATE,
    ENABLE_MAPPING_VARBINARY("enable.mapping.varbinary"),
    USE_TRANSACTION,
    TEST_CONNECTION,
    CATALOG_ID,
    ONLY_SPECIFIED_DATABASE,
    INCLUDE_DATABASE_LIST,
    EXCLUDE_DATABASE_LIST,
    LOWER_CASE_META_NAMES,
    META_NAMES_MAPPING,
    PARTITION_COLUMN,
    PARTITION_COUNT,
    PARTITION_LOWER_BOUND,
    PARTITION_UPPER_BOUND,
    INSERT_SQL,
    SCHEMA,
    TABLE,
    QUERY_SQL;

    private final List<String> aliases;

    Key(String... aliases) {
        this.aliases = List.of(aliases);
    }

    /** The key with this name or alias, in any case. */
    static Key of(String spelling) {
        String wanted = spelling.toLowerCase(Locale.ROOT);
        List<String> known = new ArrayList<>();
        for (Key key : values()) {
            if (key.toString().equals(wanted) || key.aliases.contains(wanted)) {
                return key;
            }
            known.add(key.toString());
            known.addAll(key.aliases);
        }
        throw new PluginException(
                ErrorKind.INVALID_INPUT,
                "unknown property '" + spelling + "'; the nearest known one is '"
                        + Spelling.nearest(wanted, known).orElseThrow() + "'");
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
