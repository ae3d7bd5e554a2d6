package sunda.jdbc;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** All that the user says about connections. With the driver jar's version, it identifies a pool. */
record ConnectionSettings(
        String url,
        Optional<String> user,
        Optional<String> password,
        String driverUrl,
        Optional<String> driverClass,
        DialectSettings dialect,
        Optional<String> checksum,
        PoolSettings pool) {

    static ConnectionSettings of(JdbcProperties properties) {
        String url = properties.required(Key.JDBC_URL, "the database's URL, such as jdbc:sqlite:/data/shop.db");
        if (!url.regionMatches(true, 0, "jdbc:", 0, 5)) {
            throw Errors.invalid(
                    "property 'jdbc_url' (or LOCATION) must start with jdbc:, as jdbc:sqlite:/data/shop.db does");
        }
        return new ConnectionSettings(
                url,
                properties.optional(Key.USER),
                properties.optional(Key.PASSWORD),
                properties.required(Key.DRIVER_URL, "the driver's jar: a path, or a name under plugins/jdbc_drivers"),
                properties.optional(Key.DRIVER_CLASS),
                DialectSettings.of(properties, url),
                properties.present(Key.CHECKSUM).map(String::strip),
                PoolSettings.of(properties));
    }

    /** Properties that {@link #of} turns into equal settings. They hold the secrets. */
    Map<String, String> toProperties() {
        Map<String, String> properties = new HashMap<>(pool.toProperties());
        properties.putAll(dialect.toProperties());
        properties.put(Key.JDBC_URL.toString(), url);
        properties.put(Key.DRIVER_URL.toString(), driverUrl);
        user.ifPresent(value -> properties.put(Key.USER.toString(), value));
        password.ifPresent(value -> properties.put(Key.PASSWORD.toString(), value));
        driverClass.ifPresent(value -> properties.put(Key.DRIVER_CLASS.toString(), value));
        checksum.ifPresent(value -> properties.put(Key.CHECKSUM.toString(), value));
        return properties;
    }

    /** Whether the database is a file or memory of this process's, as far as the URL shows. */
    boolean isEmbedded() {
        return scheme().matches("jdbc:(sqlite|duckdb):") || !url.matches("(?s)[^;?]*(://[^/]|@).*");
    }

    /** The start of the URL, such as {@code jdbc:h2:}, which names the kind of database and holds no secret. */
    String scheme() {
        return url.replaceFirst("(?s)^(.{5}[\\w-]*:?).*", "$1").toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return "ConnectionSettings[" + scheme() + "]";
    }
}
