package sunda.jdbc;

import com.zaxxer.hikari.HikariConfig;
import java.util.Map;

/** The {@code connection_pool_*} properties. */
record PoolSettings(int minSize, int maxSize, int maxWaitMillis, int maxLifeMillis, boolean keepAlive) {
    // HikariCP refuses or replaces anything shorter.
    private static final int SHORTEST_WAIT = 250;
    private static final int SHORTEST_LIFE = 30_000;

    static PoolSettings of(JdbcProperties properties) {
        int minSize = properties.number(Key.CONNECTION_POOL_MIN_SIZE, 1, 0);
        int maxSize = properties.number(Key.CONNECTION_POOL_MAX_SIZE, 30, 1);
        if (minSize > maxSize) {
            throw Errors.invalid("connection_pool_min_size (" + minSize + ") is above connection_pool_max_size ("
                    + maxSize + "); lower the one or raise the other");
        }
        return new PoolSettings(
                minSize,
                maxSize,
                properties.number(Key.CONNECTION_POOL_MAX_WAIT_TIME, 5_000, SHORTEST_WAIT),
                properties.number(Key.CONNECTION_POOL_MAX_LIFE_TIME, 1_800_000, SHORTEST_LIFE),
                properties.flag(Key.CONNECTION_POOL_KEEP_ALIVE, false));
    }

    Map<String, String> toProperties() {
        return Map.of(
                Key.CONNECTION_POOL_MIN_SIZE.toString(), String.valueOf(minSize),
                Key.CONNECTION_POOL_MAX_SIZE.toString(), String.valueOf(maxSize),
                Key.CONNECTION_POOL_MAX_WAIT_TIME.toString(), String.valueOf(maxWaitMillis),
                Key.CONNECTION_POOL_MAX_LIFE_TIME.toString(), String.valueOf(maxLifeMillis),
                Key.CONNECTION_POOL_KEEP_ALIVE.toString(), String.valueOf(keepAlive));
    }

    HikariConfig toHikari() {
        HikariConfig config = new HikariConfig();
        config.setMinimumIdle(minSize);
        config.setMaximumPoolSize(maxSize);
        config.setConnectionTimeout(maxWaitMillis);
        config.setMaxLifetime(maxLifeMillis);
        config.setKeepaliveTime(keepAlive ? Math.max(SHORTEST_LIFE, maxLifeMillis / 5) : 0);
        if (minSize < maxSize) {
            config.setIdleTimeout(maxLifeMillis / 2);
        }
        return config;
    }
}
