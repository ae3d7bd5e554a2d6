package sunda.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import sunda.spi.Cancellation;

/** The connections to one database. Connects at the first need. Thread-safe. */
final class ConnectionPool {
    private static final AtomicInteger POOL_NUMBERS = new AtomicInteger();
    private static final int VALIDATION_SECONDS = 5;

    /** Work that needs a connection only while it runs. */
    interface Work<T> {
        T run(Session session) throws SQLException;
    }

    private final ConnectionSettings settings;
    private final DriverJar jar;
    private final Dialect dialect;
    private final ConnectionSecrets secrets;
    private final DriverCalls driver;
    private final Slots slots;
    private final Set<Connection> lent =
            Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));
    private HikariDataSource connections;
    private boolean closed;

    ConnectionPool(ConnectionSettings settings, DriverJar jar) {
        this.settings = settings;
        this.jar = jar;
        dialect = settings.dialect().create();
        secrets = new ConnectionSecrets(settings);
        driver = new DriverCalls(jar, secrets);
        slots = new Slots(settings.pool());
        jar.retain();
    }

    ConnectionSettings settings() {
        return settings;
    }

    DriverJar jar() {
        return jar;
    }

    DriverCalls driver() {
        return driver;
    }

    Dialect dialect() {
        return dialect;
    }

    <T> T withSession(String failureMessage, Work<T> work) {
        try (Session session = borrow()) {
            Cancellation.onCancel(session::cancel);
            return driver.call(failureMessage, () -> work(() -> work.run(session)));
        }
    }

    /** Runs the call of a session's holder, which shows those who wait that the pool is not stuck. */
    <T> T work(DriverJar.Call<T> call) throws SQLException {
        return slots.work(call);
    }

    private Session borrow() {
        long since = System.nanoTime();
        Optional<Session> session;
        do {
            Cancellation.check();
            session = tryBorrow(since);
        } while (session.isEmpty());
        return session.get();
    }

    /** Empty when all connections are still in use after a brief wait, and the caller is to ask again. */
    Optional<Session> tryBorrow(long waitingSinceNanos) {
        if (!slots.tryTake(waitingSinceNanos)) {
            return Optional.empty();
        }
        Session session = null;
        try {
            session = driver.call(cannotConnect(), () -> take(waitingSinceNanos));
            return Optional.ofNullable(session);
        } finally {
            if (session == null) {
                slots.release();
            }
        }
    }

    private Session take(long waitingSinceNanos) throws SQLException {
        HikariDataSource source = started();
        try {
            // The pool trusts a connection that was used a moment ago, but the server may have closed them all.
            for (int tried = 0; tried <= settings.pool().maxSize(); tried++) {
                Session session = validSession(source);
                if (session != null) {
                    return session;
                }
            }
        } catch (SQLTransientConnectionException noNewConnection) {
            // After a change of password, or at the server's limit, the open connections still serve in turn.
            if (lent.isEmpty() || slots.isStalled(waitingSinceNanos)) {
                throw noNewConnection;
            }
            return null;
        }
        throw new SQLException("the driver reports every new connection as invalid");
    }

    /** Fails unless the database can be reached. It does not queue behind running scans. */
    void test() {
        tryBorrow(System.nanoTime())
                .ifPresentOrElse(Session::close, () -> driver.attempt("close a connection", connectApart()::close));
    }

    /** A new connection that is no part of the pool. The caller closes it; a session on it does not. */
    Connection connectApart() {
        return driver.call(cannotConnect(), () -> dataSource().getConnection());
    }

    private String cannotConnect() {
        return "cannot connect to the database; " + secrets.mask(dialect.connectionAdvice(settings.url()));
    }

    private DriverDataSource dataSource() throws SQLException {
        return new DriverDataSource(new DriverFinder(jar).driverFor(settings), settings, dialect, secrets);
    }

    private Session validSession(HikariDataSource source) throws SQLException {
        Connection pooled = source.getConnection();
        Session session = null;
        try {
            // The driver's own connection spares every cell a call through the pool's proxies.
            Connection connection = pooled.unwrap(Connection.class);
            if (connection.isValid(VALIDATION_SECONDS)) {
                session = new Session(this, pooled, connection);
                lent.add(pooled);
            }
            return session;
        } finally {
            if (session == null) {
                source.evictConnection(pooled);
            }
        }
    }

    /** Frees a session's slot in the pool, whatever state its connection is in. */
    void giveBack(Connection pooled, boolean reusable) {
        if (!lent.remove(pooled)) {
            return;
        }
        try {
            if (reusable && settings.pool().minSize() > 0) {
                driver.attempt("return a connection", pooled::close);
            } else {
                driver.attempt("discard a connection", () -> started().evictConnection(pooled));
            }
        } finally {
            slots.release();
        }
    }

    private synchronized HikariDataSource started() throws SQLException {
        if (connections == null) {
            DriverDataSource source = dataSource();
            try {
                HikariConfig config = settings.pool().toHikari();
                config.setPoolName("sunda-jdbc-" + POOL_NUMBERS.incrementAndGet());
                config.setDataSource(source);
                config.setThreadFactory(task -> newThread(task, config.getPoolName()));
                // The pool would otherwise try to make a read-only database writable.
                config.setReadOnly(source.connectFirst().isReadOnly());
                connections = new HikariDataSource(config);
            } finally {
                driver.attempt("close a connection", source::discardFirst);
            }
        }
        return connections;
    }

    private Thread newThread(Runnable task, String name) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.setContextClassLoader(jar);
        return thread;
    }

    synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (connections != null) {
            driver.attempt("close a pool", connections::close);
        }
        jar.release();
    }
}
