package sunda.support;

import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/**
 * Cancels work by interrupting the thread that is in it, which ends waits for pools and the pauses between a file
 * system's retries. One thread at a time works; any may cancel.
 */
public final class Interruption {
    private volatile boolean cancelled;
    private Thread running;

    /** Begins a stretch of work, which must end in {@link #leave}. */
    public synchronized void enter() {
        running = Thread.currentThread();
    }

    public synchronized void leave() {
        running = null;
        if (cancelled) {
            // The thread is the host's, and its next call may serve another query.
            Thread.interrupted();
        }
    }

    public synchronized void cancel() {
        cancelled = true;
        if (running != null) {
            running.interrupt();
        }
    }

    /** Throws once the work is cancelled, on any thread. */
    public void check() {
        if (cancelled) {
            throw new PluginException(ErrorKind.CANCELLED, "the query was cancelled");
        }
    }
}
