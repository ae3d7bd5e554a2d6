package sunda.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Pattern;
import sunda.spi.BatchReader;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.Writer;

/** Writes in one transaction, on a connection of its own. */
final class JdbcWriter implements Writer {
    private static final int CANCEL_ATTEMPTS = 20;
    private static final long CANCEL_PAUSE_MILLIS = 50;
    private static final int VALIDATION_SECONDS = 5;

    /** The SQL states of a broken connection, and of "statement completion unknown". */
    private static final Pattern NO_ANSWER = Pattern.compile("08...|40003");

    private final ConnectionPools.Lease lease;
    private final DriverCalls driver;
    private final Connection connection;
    private final Inserter inserter;
    private final String table;
    private final boolean transactional;
    private boolean failed;
    private boolean ended;

    // Shared with the thread that cancels.
    private volatile boolean cancelled;
    private volatile boolean inDriver;

    /** Takes over the lease and the connection. */
    JdbcWriter(
            ConnectionPools.Lease lease,
            Connection connection,
            Inserter inserter,
            String table,
            boolean transactional) {
        this.lease = lease;
        this.connection = connection;
        this.inserter = inserter;
        this.table = table;
        this.transactional = transactional;
        driver = lease.pool().driver();
    }

    @Override
    public void write(BatchReader batch) {
        inDriver = true;
        try {
            requireUsable();
            failed = true;
            driver.call("the database did not take the rows for " + table + remains(), () -> {
                inserter.insert(batch);
                return null;
            });
            failed = false;
        } finally {
            inDriver = false;
            // Replaces the driver's report of the cancellation, and covers a driver that made none.
            requireNotCancelled();
        }
    }

    private String remains() {
        return transactional ? "; none was kept" : "; earlier rows stay, since 'use_transaction' is false";
    }

    private void requireNotCancelled() {
        if (cancelled) {
            throw new PluginException(ErrorKind.CANCELLED, "the write was cancelled" + remains());
        }
    }

    private void requireUsable() {
        requireNotCancelled();
        if (failed || ended) {
            throw new IllegalStateException("the writer was used after it failed or ended");
        }
    }

    @Override
    public void commit() {
        requireUsable();
        failed = true;
        if (transactional) {
            // A loss that is found before the commit is sent leaves no doubt.
            if (!isConnected()) {
                throw new PluginException(
                        ErrorKind.EXTERNAL,
                        "the connection was lost before the commit, so " + table + " kept no row; write them again");
            }
            driver.call("the database refused to commit the rows for " + table + remains(), this::commitOnce);
        }
        ended = true;
    }

    private Void commitOnce() throws SQLException {
        try {
            connection.commit();
            return null;
        } catch (SQLException | RuntimeException e) {
            if (e instanceof SQLException refusal
                    && !NO_ANSWER.matcher(String.valueOf(refusal.getSQLState())).matches()
                    && isConnected()) {
                throw refusal;
            }
            throw driver.failure(
                    ErrorKind.UNKNOWN_OUTCOME,
                    "the connection was lost during the commit, so the outcome is unknown: " + table
                            + " has either all of the rows or none; look before you write them again",
                    e);
        }
    }

    private boolean isConnected() {
        return driver.attempt("reach the database", () -> {
            if (!connection.isValid(VALIDATION_SECONDS)) {
                throw new SQLException("the connection is closed");
            }
        });
    }

    @Override
    public void abort() {
        // Some drivers commit what is open when they are closed.
        if (!ended && transactional && !driver.attempt("roll back", connection::rollback)) {
            driver.attempt("abort a connection", () -> connection.abort(Runnable::run));
        }
        ended = true;
    }

    @Override
    public void cancel() throws InterruptedException {
        cancelled = true;
        // Drivers ignore a cancellation that comes just before the statement starts, so it is repeated.
        for (int attempt = 0; attempt < CANCEL_ATTEMPTS && inDriver; attempt++) {
            driver.attempt("cancel a statement", inserter::cancel);
            Thread.sleep(CANCEL_PAUSE_MILLIS);
        }
    }

    @Override
    public void close() {
        try (lease) {
            abort();
            driver.attempt("close a connection", connection::close);
        }
    }
}
