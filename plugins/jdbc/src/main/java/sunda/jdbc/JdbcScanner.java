package sunda.jdbc;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import sunda.spi.BatchWriter;
import sunda.spi.ErrorKind;
import sunda.spi.Field;
import sunda.spi.PluginException;
import sunda.spi.Scanner;

/** Runs one query. It holds a connection only from the first need of rows until the last row or the first failure. */
final class JdbcScanner implements Scanner {
    private static final int CANCEL_ATTEMPTS = 5;
    private static final long CANCEL_PAUSE_MILLIS = 50;

    /** Starts the query. */
    interface Start {
        Cursor run(Session session, ConnectionPool pool) throws SQLException;
    }

    private final ConnectionPools.Lease lease;
    private final ConnectionPool pool;
    private final Optional<List<Column>> plannedColumns;
    private final Start start;
    private OptionalLong waitingSince = OptionalLong.empty();
    private Cursor cursor;
    private boolean exhausted;
    private boolean failed;

    // Shared with the thread that cancels.
    private volatile Session session;
    private volatile boolean cancelled;
    private volatile boolean inDriver;

    /** Takes over the lease. Without planned columns, the query has to start before they are known. */
    JdbcScanner(ConnectionPools.Lease lease, Optional<List<Column>> plannedColumns, Start start) {
        this.lease = lease;
        this.plannedColumns = plannedColumns;
        this.start = start;
        pool = lease.pool();
    }

    @Override
    public List<Field> columns() {
        return plannedColumns.orElseGet(() -> guarded(() -> started().columns())).stream()
                .map(column -> new Field(
                        column.name(), Cursor.mapping(pool.dialect(), column).type()))
                .toList();
    }

    /** While all connections are in use it gives empty batches, so that its thread can serve their holders. */
    @Override
    public boolean next(BatchWriter batch) {
        if (!exhausted && !guarded(() -> !tryStart() || pool.work(() -> cursor.fill(batch)))) {
            exhausted = true;
            session.close();
        }
        return !exhausted;
    }

    private Cursor started() throws SQLException {
        while (!tryStart()) {
            requireNotCancelled();
        }
        return cursor;
    }

    private boolean tryStart() throws SQLException {
        if (cursor == null) {
            if (waitingSince.isEmpty()) {
                waitingSince = OptionalLong.of(System.nanoTime());
            }
            session = pool.tryBorrow(waitingSince.getAsLong()).orElse(null);
            // A cancellation that came while we waited for the connection found no session to stop.
            requireNotCancelled();
            cursor = session == null ? null : pool.work(() -> start.run(session, pool));
        }
        return cursor != null;
    }

    private <T> T guarded(DriverJar.Call<T> call) {
        requireNotCancelled();
        if (failed) {
            throw new IllegalStateException("the scanner was used after it failed");
        }
        inDriver = true;
        try {
            T result = pool.driver().call("the database failed to run the query", call);
            // A driver may answer a cancellation by ending the result early.
            requireNotCancelled();
            return result;
        } catch (PluginException e) {
            failed = true;
            releaseConnection();
            requireNotCancelled();
            throw e;
        } finally {
            inDriver = false;
        }
    }

    private void requireNotCancelled() {
        if (cancelled) {
            throw new PluginException(ErrorKind.CANCELLED, "the scan was cancelled");
        }
    }

    @Override
    public void cancel() throws InterruptedException {
        cancelled = true;
        // Drivers ignore a cancellation that comes just before the statement starts, so it is repeated.
        for (int attempt = 0; attempt < CANCEL_ATTEMPTS && session != null; attempt++) {
            session.cancel();
            if (!inDriver) {
                return;
            }
            Thread.sleep(CANCEL_PAUSE_MILLIS);
        }
    }

    private void releaseConnection() {
        if (session != null) {
            session.abandon();
        }
    }

    @Override
    public void close() {
        try (lease) {
            releaseConnection();
        }
    }
}
