package sunda.trino;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Keeps the latest lease of each value for a while, so that the value outlasts the gaps between its users. */
final class Lingering implements Closeable {
    private static final Logger LOG = Logger.getLogger(Lingering.class.getName());

    private record Held(Shared.Lease<?> lease, long since) {}

    private final Map<Object, Held> held = new HashMap<>();
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1);
    private final long nanos;

    Lingering(Duration time) {
        nanos = time.toNanos();
        timer.setKeepAliveTime(1, TimeUnit.SECONDS);
        timer.allowCoreThreadTimeOut(true);
    }

    void keep(Shared.Lease<?> lease) throws IOException {
        Held earlier;
        synchronized (held) {
            earlier = held.put(lease.value(), new Held(lease, System.nanoTime()));
        }
        if (earlier == null) {
            timer.schedule(() -> expire(lease.value()), nanos, TimeUnit.NANOSECONDS);
        } else {
            earlier.lease.close();
        }
    }

    private void expire(Object value) {
        Held latest;
        synchronized (held) {
            latest = held.get(value);
            if (latest == null) {
                return;
            }
            long left = latest.since + nanos - System.nanoTime();
            if (left > 0) {
                timer.schedule(() -> expire(value), left, TimeUnit.NANOSECONDS);
                return;
            }
            held.remove(value);
        }
        try {
            latest.lease.close();
        } catch (IOException | RuntimeException e) {
            LOG.log(Level.WARNING, "an idle connector failed to stop", e);
        }
    }

    @Override
    public void close() throws IOException {
        Closeable[] leases;
        synchronized (held) {
            timer.shutdownNow();
            leases = held.values().stream().map(Held::lease).toArray(Closeable[]::new);
            held.clear();
        }
        Closing.inReverse(leases);
    }
}
