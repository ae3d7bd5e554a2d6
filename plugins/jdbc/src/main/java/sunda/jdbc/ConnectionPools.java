package sunda.jdbc;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Shares one pool among all users of the same settings and driver jar, and closes it after the last. Thread-safe. */
final class ConnectionPools {
    private final DriverJars driverJars;

    /** The open pools, oldest first, each with its number of leases. */
    private final Map<ConnectionPool, Integer> leases = new LinkedHashMap<>();

    ConnectionPools(DriverJars driverJars) {
        this.driverJars = driverJars;
    }

    /** One user's hold on a pool. */
    final class Lease implements AutoCloseable {
        private final ConnectionPool pool;
        private boolean closed;

        private Lease(ConnectionPool pool) {
            this.pool = pool;
            synchronized (ConnectionPools.this) {
                leases.merge(pool, 1, Integer::sum);
            }
        }

        ConnectionPool pool() {
            return pool;
        }

        /** Another lease, which may outlive this one. */
        Lease share() {
            return new Lease(pool);
        }

        @Override
        public void close() {
            synchronized (ConnectionPools.this) {
                if (closed) {
                    return;
                }
                closed = true;
                if (leases.merge(pool, -1, Integer::sum) > 0) {
                    return;
                }
                leases.remove(pool);
            }
            // Outside the lock, since closing waits for the database.
            pool.close();
        }
    }

    /** A pool on the driver jar as it is now. This does not connect. */
    Lease lease(ConnectionSettings settings) {
        // Outside the lock, since it may download.
        DriverJar jar = driverJars.acquire(settings.driverUrl(), settings.checksum());
        try {
            synchronized (this) {
                return new Lease(
                        newest(pool -> pool.jar() == jar && pool.settings().equals(settings))
                                .orElseGet(() -> new ConnectionPool(settings, jar)));
            }
        } finally {
            jar.release();
        }
    }

    /**
     * Like {@link #lease}, but content with an open pool whose jar was since replaced. A split is best read by the
     * driver that planned it, which may also hold the lock of an embedded database's file.
     */
    Lease join(ConnectionSettings settings) {
        Optional<Lease> open;
        synchronized (this) {
            open = newest(pool -> pool.settings().equals(settings)).map(Lease::new);
        }
        return open.orElseGet(() -> lease(settings));
    }

    /** Closes the pools that still have leases. */
    void close() {
        List<ConnectionPool> open;
        synchronized (this) {
            open = List.copyOf(leases.keySet());
        }
        open.forEach(ConnectionPool::close);
    }

    private Optional<ConnectionPool> newest(Predicate<ConnectionPool> suits) {
        return leases.keySet().stream().filter(suits).reduce((older, newer) -> newer);
    }
}
