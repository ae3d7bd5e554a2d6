package sunda.support;

import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import sunda.spi.BatchWriter;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.Scanner;

/** Reads a table's splits one after another, for a caller without a plan of its own. */
public abstract class ChainedScanner implements Scanner {
    private final Map<String, Long> finished = new HashMap<>();
    private volatile boolean cancelled;

    /** Changed only under the lock, so that no scanner is cancelled during or after its close. */
    private Scanner current;

    protected ChainedScanner() {}

    /** The scanner of the next split, which this then owns; null at the end. */
    protected abstract Scanner nextScanner() throws Exception;

    /** Frees the table and its plan, after the last scanner. {@link #columns} may have failed, or never run. */
    protected abstract void release() throws IOException;

    @Override
    public final boolean next(BatchWriter batch) throws Exception {
        checkCancelled();
        if (current == null) {
            swap(nextScanner());
            // A cancellation in the meantime found no scanner to pass itself to.
            checkCancelled();
            if (current == null) {
                return false;
            }
            current.columns();
        }
        if (!current.next(batch)) {
            try (Scanner ended = swap(null)) {
                add(ended, finished);
            }
        }
        return true;
    }

    private synchronized Scanner swap(Scanner next) {
        Scanner previous = current;
        current = next;
        return previous;
    }

    private void checkCancelled() {
        if (cancelled) {
            throw new PluginException(ErrorKind.CANCELLED, "the scan was cancelled");
        }
    }

    @Override
    public synchronized void cancel() throws Exception {
        cancelled = true;
        if (current != null) {
            current.cancel();
        }
    }

    /** A new map, which a subclass may add to. */
    @Override
    public Map<String, Long> statistics() {
        Map<String, Long> totals = new HashMap<>(finished);
        if (current != null) {
            add(current, totals);
        }
        return totals;
    }

    private static void add(Scanner scanner, Map<String, Long> totals) {
        scanner.statistics().forEach((name, value) -> totals.merge(name, value, Long::sum));
    }

    @Override
    public final void close() throws IOException {
        Closeable table = this::release;
        try (table) {
            if (current != null) {
                current.close();
            }
        }
    }
}
