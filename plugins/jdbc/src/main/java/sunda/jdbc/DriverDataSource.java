package sunda.jdbc;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Logger;
import javax.sql.DataSource;

/** Gives HikariCP its connections straight from a driver: {@link DriverManager} cannot see other loaders' drivers. */
final class DriverDataSource implements DataSource {
    private final Driver driver;
    private final ConnectionSettings settings;
    private final Dialect dialect;
    private final ConnectionSecrets secrets;
    private final AtomicReference<Connection> first = new AtomicReference<>();
    private volatile int loginTimeout;

    DriverDataSource(Driver driver, ConnectionSettings settings, Dialect dialect, ConnectionSecrets secrets) {
        this.driver = driver;
        this.settings = settings;
        this.dialect = dialect;
        this.secrets = secrets;
    }

    /** Connects now, and keeps the connection for the pool, which would pause before it reported a failure. */
    Connection connectFirst() throws SQLException {
        Connection connection = getConnection();
        first.set(connection);
        return connection;
    }

    /** Closes the first connection if the pool never took it. */
    void discardFirst() throws SQLException {
        Connection connection = first.getAndSet(null);
        if (connection != null) {
            connection.close();
        }
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection waiting = first.getAndSet(null);
        try {
            return waiting != null ? waiting : connect();
        } catch (SQLException | RuntimeException | LinkageError e) {
            // Masked here, because the pool logs what it catches.
            Throwable masked = secrets.mask(e);
            throw masked instanceof SQLException sql ? sql : new SQLException(masked);
        }
    }

    private Connection connect() throws SQLException {
        Properties properties = new Properties();
        properties.putAll(dialect.connectionProperties(settings.url()));
        settings.user().ifPresent(user -> properties.setProperty("user", user));
        settings.password().ifPresent(password -> properties.setProperty("password", password));
        Connection connection = driver.connect(settings.url(), properties);
        if (connection == null) {
            throw new SQLException(driver.getClass().getName() + " does not understand the URL");
        }
        try {
            dialect.setUp(connection);
            return connection;
        } catch (SQLException | RuntimeException e) {
            try (connection) {
                throw e;
            }
        }
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException("a pool has one user");
    }

    @Override
    public int getLoginTimeout() {
        return loginTimeout;
    }

    /** Only remembered: JDBC has no such setting for one driver, so users put their driver's own in the URL. */
    @Override
    public void setLoginTimeout(int seconds) {
        loginTimeout = seconds;
    }

    @Override
    public PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter writer) throws SQLException {
        throw new SQLFeatureNotSupportedException("drivers log through java.util.logging");
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        return driver.getParentLogger();
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        if (!isWrapperFor(type)) {
            throw new SQLException("this is not a " + type.getName());
        }
        return type.cast(this);
    }
}
