package sunda.trino;

import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.ReentrantLock;

/** Values that are made for their first user and closed after their last. Many threads may use it at once. */
final class Shared<K, V extends Closeable> {
    private final Map<K, Entry> entries = new HashMap<>();

    /** One user's hold on a value, to be closed once. */
    record Lease<V>(V value, Closeable release) implements Closeable {
        @Override
        public void close() throws IOException {
            release.close();
        }
    }

    private final class Entry {
        /** Held while the value is made, so that a slow start delays only those who want the same value. */
        final ReentrantLock making = new ReentrantLock();

        volatile V value;
        int users;
    }

    Lease<V> acquire(K key, Callable<V> maker) throws Exception {
        Entry entry;
        synchronized (entries) {
            entry = entries.computeIfAbsent(key, absent -> new Entry());
            entry.users++;
        }
        try {
            entry.making.lockInterruptibly();
            try {
                if (entry.value == null) {
                    entry.value = maker.call();
                }
            } finally {
                entry.making.unlock();
            }
            return new Lease<>(entry.value, () -> release(key, entry));
        } catch (Throwable failure) {
            Closing.after(failure, () -> release(key, entry));
            throw failure;
        }
    }

    private void release(K key, Entry entry) throws IOException {
        synchronized (entries) {
            if (--entry.users > 0) {
                return;
            }
            entries.remove(key);
        }
        if (entry.value != null) {
            entry.value.close();
        }
    }
}
