package sunda.hive.read;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.Predicate;
import java.util.function.Supplier;
import sunda.spi.Field;

/**
 * Keeps what is {@link Prepared} from one scanner to the next. An entry holds file systems open, so it goes soon after its
 * last use. Thread-safe.
 */
final class PreparedCache implements AutoCloseable {
    private static final int CAPACITY = 64;
    private static final long IDLE_NANOS = Duration.ofSeconds(2).toNanos();

    /** Even an entry in constant use is made anew, so that it sees changed configuration files. */
    private static final long LIFE_NANOS = Duration.ofSeconds(30).toNanos();

    record Key(Map<String, String> properties, ByteBuffer shape, Optional<List<Field>> columns) {}

    /** Its counts are guarded by the cache. */
    static final class Entry {
        final Prepared prepared;
        private final long born = System.nanoTime();
        private long lastUsed;
        /** Its scanners, and the cache while it is listed there. */
        private int holders = 1;

        private Entry(Prepared prepared) {
            this.prepared = prepared;
        }
    }

    private final Map<Key, Entry> entries = new HashMap<>();
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, task -> {
        Thread thread = new Thread(task, "sunda-hive-reader-expiry");
        thread.setDaemon(true);
        thread.setContextClassLoader(PreparedCache.class.getClassLoader());
        return thread;
    });
    private ScheduledFuture<?> sweeping;

    /** Every entry that this gives must go to {@link #release}. */
    Entry acquire(Key key, Supplier<Prepared> prepare) {
        synchronized (this) {
            Entry entry = entries.get(key);
            if (entry != null) {
                entry.holders++;
                return entry;
            }
        }
        Entry entry = new Entry(prepare.get());
        synchronized (this) {
            if (!timer.isShutdown() && entries.size() < CAPACITY && entries.putIfAbsent(key, entry) == null) {
                entry.holders++;
                if (sweeping == null) {
                    sweeping = timer.scheduleWithFixedDelay(
                            () -> sweep(System.nanoTime()), 1, 1, java.util.concurrent.TimeUnit.SECONDS);
                }
            }
        }
        return entry;
    }

    void release(Entry entry) {
        synchronized (this) {
            entry.lastUsed = System.nanoTime();
            if (--entry.holders > 0) {
                return;
            }
        }
        entry.prepared.close();
    }

    void sweep(long now) {
        drop(entry -> entry.holders == 1 && now - entry.lastUsed > IDLE_NANOS || now - entry.born > LIFE_NANOS);
    }

    private void drop(Predicate<Entry> expired) {
        List<Entry> dropped = new ArrayList<>();
        synchronized (this) {
            entries.values().removeIf(entry -> expired.test(entry) && dropped.add(entry));
            if (entries.isEmpty() && sweeping != null) {
                sweeping.cancel(false);
                sweeping = null;
            }
        }
        dropped.forEach(this::release);
    }

    @Override
    public void close() {
        synchronized (this) {
            timer.shutdown();
        }
        drop(entry -> true);
    }
}
