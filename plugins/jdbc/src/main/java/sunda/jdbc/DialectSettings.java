package sunda.jdbc;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Which dialect speaks to a database, and the choices that it leaves to the user. */
record DialectSettings(Kind kind, boolean zeroDatesAreNull) {
    /** The driver's own form of {@code zero_date}, in both of its spellings. */
    private static final Pattern URL_CONVERTS_ZERO_DATES =
            Pattern.compile("(?i)[?&]zeroDateTimeBehavior=convert_?to_?null");

    /** Each is chosen by its name or an alias, as the scheme of a URL or in {@code table_type}. */
    enum Kind {
        GENERIC("default", "sap_hana", "gbase"),
        CLICKHOUSE("ch"),
        DB2,
        DUCKDB,
        H2,
        MYSQL("mariadb", "oceanbase"),
        ORACLE("oceanbase_oracle"),
        POSTGRESQL,
        SQLITE,
        SQLSERVER,
        TRINO("presto");

        private final List<String> aliases;

        Kind(String... aliases) {
            this.aliases = List.of(aliases);
        }

        static Optional<Kind> named(String name) {
            String wanted = name.strip().toLowerCase(Locale.ROOT);
            return Arrays.stream(values())
                    .filter(kind -> kind.toString().equals(wanted) || kind.aliases.contains(wanted))
                    .findFirst();
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static DialectSettings of(JdbcProperties properties, String url) {
        Kind kind = properties
                .optional(Key.TABLE_TYPE)
                .map(name -> Kind.named(name)
                        .orElseThrow(() -> Errors.invalid(
                                "property 'table_type' must be one of " + Arrays.toString(Kind.values()))))
                .orElseGet(() -> kindOf(url));
        String zeroDate = properties
                .optional(Key.ZERO_DATE)
                .orElse(URL_CONVERTS_ZERO_DATES.matcher(url).find() ? "null" : "error")
                .strip()
                .toLowerCase(Locale.ROOT);
        if (!Set.of("error", "null").contains(zeroDate)) {
            throw Errors.invalid("property 'zero_date' must be error or null");
        }
        // Doris has this to keep binary columns from becoming strings, which they never do here.
        properties.flag(Key.ENABLE_MAPPING_VARBINARY, true);
        return new DialectSettings(kind, zeroDate.equals("null"));
    }

    private static Kind kindOf(String url) {
        String scheme = url.split(":", 3)[1];
        // OceanBase has one scheme for its MySQL and its Oracle mode.
        return scheme.equalsIgnoreCase("oceanbase")
                ? Kind.GENERIC
                : Kind.named(scheme).orElse(Kind.GENERIC);
    }

    Map<String, String> toProperties() {
        return Map.of(
                Key.TABLE_TYPE.toString(),
                kind.toString(),
                Key.ZERO_DATE.toString(),
                zeroDatesAreNull ? "null" : "error");
    }

    Dialect create() {
        return switch (kind) {
            case GENERIC -> new Dialect();
            case CLICKHOUSE -> new ClickHouseDialect();
            case DB2 -> new Db2Dialect();
            case DUCKDB -> new DuckDbDialect();
            case H2 -> new H2Dialect();
            case MYSQL -> new MySqlDialect(zeroDatesAreNull);
            case ORACLE -> new OracleDialect();
            case POSTGRESQL -> new PostgresDialect();
            case SQLITE -> new SqliteDialect();
            case SQLSERVER -> new SqlServerDialect();
            case TRINO -> new TrinoDialect();
        };
    }
}
