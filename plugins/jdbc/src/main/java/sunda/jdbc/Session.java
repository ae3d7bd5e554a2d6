package sunda.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * A borrowed connection, which runs one statement at a time in a transaction that is rolled back. Only {@link #cancel}
 * may overlap other calls. Methods that throw {@link SQLException} belong inside {@link DriverCalls#call}.
 */
final class Session implements AutoCloseable {
    private final ConnectionPool pool;
    private final Connection pooled;
    private final Connection connection;
    private boolean inTransaction;

    /** Whether the current statement has a result. */
    private boolean executed;

    // Guarded by this, so that a cancellation never reaches the connection's next borrower.
    private PreparedStatement statement;
    private boolean cancelled;
    private boolean closed;

    Session(ConnectionPool pool, Connection pooled, Connection connection) {
        this.pool = pool;
        this.pooled = pooled;
        this.connection = connection;
    }

    Connection connection() {
        return connection;
    }

    /** Closes the statement before, and its result. The session owns the new one. */
    PreparedStatement prepare(String sql) throws SQLException {
        closeStatement();
        executed = false;
        // Some drivers, such as PostgreSQL's, stream only inside a transaction.
        if (!inTransaction && connection.getMetaData().supportsTransactions()) {
            inTransaction = true;
            connection.setAutoCommit(false);
        }
        PreparedStatement prepared = connection.prepareStatement(sql);
        synchronized (this) {
            statement = prepared;
            if (cancelled) {
                throw new SQLException("the statement was cancelled");
            }
        }
        return prepared;
    }

    /** The result lasts until the next statement. With 0 rows to a fetch, the driver may read it whole. */
    ResultSet query(RemoteQuery query, int fetchRows) throws SQLException {
        PreparedStatement prepared = prepare(query.sql());
        Dialect dialect = pool.dialect();
        if (fetchRows > 0) {
            dialect.stream(prepared, fetchRows);
        }
        if (query.maxRows() > 0) {
            prepared.setMaxRows(query.maxRows());
        }
        int index = 1;
        for (Object parameter : query.parameters()) {
            dialect.bind(prepared, index++, parameter);
        }
        ResultSet rows = prepared.executeQuery();
        executed = true;
        return rows;
    }

    /** For small results, such as those about the database itself. */
    ResultSet query(String sql, Object... parameters) throws SQLException {
        return query(new RemoteQuery(sql, List.of(parameters), 0), 0);
    }

    synchronized void cancel() {
        if (!closed) {
            cancelled = true;
            if (statement != null) {
                pool.driver().attempt("cancel a statement", () -> pool.dialect().cancel(connection, statement));
            }
        }
    }

    /** Closes a session whose result may have rows left, without reading them. */
    void abandon() {
        if (closed || !executed || !pool.dialect().drainsOnClose()) {
            close();
            return;
        }
        cancel();
        if (!pool.driver().attempt("abort a connection", () -> connection.abort(Runnable::run))) {
            close();
        } else if (markClosed()) {
            pool.giveBack(pooled, false);
        }
    }

    @Override
    public void close() {
        if (!markClosed()) {
            return;
        }
        boolean reusable = false;
        try {
            // A cancellation may still be on its way to the server, where it would hit the next statement.
            reusable = pool.driver().attempt("reset a connection", this::reset) && !cancelled;
        } finally {
            pool.giveBack(pooled, reusable);
        }
    }

    private synchronized boolean markClosed() {
        boolean wasOpen = !closed;
        closed = true;
        return wasOpen;
    }

    private void reset() throws SQLException {
        closeStatement();
        if (inTransaction) {
            connection.rollback();
            connection.setAutoCommit(true);
        }
    }

    private void closeStatement() throws SQLException {
        PreparedStatement open;
        synchronized (this) {
            open = statement;
            statement = null;
        }
        if (open != null) {
            open.close();
        }
    }
}
