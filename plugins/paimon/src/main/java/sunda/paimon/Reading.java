package sunda.paimon;

import sunda.hadoop.Storage;
import sunda.spi.Cancellation;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** One piece of work on a table's files, which another thread may cancel. Its calls come one at a time. */
final class Reading {
    interface Step<T> {
        T run(ReadOnlyFiles files) throws Exception;
    }

    private final Storage storage;
    private final ReadOnlyFiles files;
    private volatile boolean cancelled;
    private Thread running;

    /** The caller keeps the storage open. */
    Reading(Storage storage) {
        this.storage = storage;
        files = new ReadOnlyFiles(storage, this::checkCancelled);
    }

    /** For a call that opens, lists or plans. */
    static <T> T once(Storage storage, String doing, Step<T> step) {
        Reading reading = new Reading(storage);
        Cancellation.onCancel(reading::cancel);
        return reading.run(doing, step);
    }

    <T> T run(String doing, Step<T> step) {
        enter();
        try {
            checkCancelled();
            return step.run(files);
        } catch (Exception e) {
            checkCancelled();
            throw storage.failure(
                    files.completeness()
                            .brokenJson()
                            .map(path -> "parsing " + path)
                            .orElse(doing),
                    e);
        } finally {
            leave();
        }
    }

    private synchronized void enter() {
        running = Thread.currentThread();
    }

    private synchronized void leave() {
        running = null;
        if (cancelled) {
            // The thread is the host's, and its next call may serve another query.
            Thread.interrupted();
        }
    }

    /** The interrupt ends waits for Paimon's pools, and the pauses between a file system's retries. */
    synchronized void cancel() {
        cancelled = true;
        if (running != null) {
            running.interrupt();
        }
    }

    void checkCancelled() {
        if (cancelled) {
            throw new PluginException(ErrorKind.CANCELLED, "the query was cancelled");
        }
    }
}
