package sunda.jdbc;

import java.sql.SQLException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** The right to hold one of a pool's connections. Waiting for it fails only when the holders stand still. Thread-safe. */
final class Slots {
    private static final long PAUSE_MILLIS = 50;

    private final PoolSettings settings;
    private final Semaphore free;
    private final AtomicInteger working = new AtomicInteger();
    private volatile long lastProgress = System.nanoTime();

    Slots(PoolSettings settings) {
        this.settings = settings;
        free = new Semaphore(settings.maxSize(), true);
    }

    /** Waits only briefly. The caller has been waiting since {@code sinceNanos}. */
    boolean tryTake(long sinceNanos) {
        try {
            if (free.tryAcquire(PAUSE_MILLIS, TimeUnit.MILLISECONDS)) {
                lastProgress = System.nanoTime();
                return true;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new PluginException(ErrorKind.CANCELLED, "the wait for a connection was interrupted");
        }
        if (isStalled(sinceNanos)) {
            throw new PluginException(
                    ErrorKind.RESOURCE_EXHAUSTED,
                    "no connection came free, and for " + settings.maxWaitMillis()
                            + " ms nothing read from those in use; raise connection_pool_max_size (now "
                            + settings.maxSize() + ") or connection_pool_max_wait_time");
        }
        return false;
    }

    boolean isStalled(long sinceNanos) {
        long now = System.nanoTime();
        return working.get() == 0
                && TimeUnit.NANOSECONDS.toMillis(Math.min(now - sinceNanos, now - lastProgress))
                        >= settings.maxWaitMillis();
    }

    void release() {
        free.release();
    }

    /** Runs a holder's call to the database, which counts as progress however long it takes. */
    <T> T work(DriverJar.Call<T> call) throws SQLException {
        working.incrementAndGet();
        try {
            return call.run();
        } finally {
            lastProgress = System.nanoTime();
            working.decrementAndGet();
        }
    }
}
