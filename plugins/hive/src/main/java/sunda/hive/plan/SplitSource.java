package sunda.hive.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import sunda.hadoop.Storage;
import sunda.hive.plan.Figures.Figure;
import sunda.spi.Cancellation;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/**
 * The splits of one scan, as {@code ScanPlan} gives them. It does nothing until it is pulled, and then stays about
 * {@code max} splits ahead. Thread-safe: one lock guards all of its state, and is never held over I/O or a callback.
 */
public final class SplitSource implements AutoCloseable {
    final TableCaches table;
    final Folders folders;
    final Figures figures = new Figures();

    private final Backlog backlog;
    private final Crew crew;
    private final Queue<byte[]> ready = new ArrayDeque<>();

    /** Zero until the first pull. */
    private int max;

    private long firstPull;
    private CompletableFuture<Void> waiter;

    /** Why the scan stopped: a failure, a cancellation or its closing. */
    private Throwable stop;

    SplitSource(TableCaches table, Storage storage, Backlog backlog) {
        this.table = table;
        this.backlog = backlog;
        folders = new Folders(storage);
        crew = new Crew(this, backlog, table.catalog.lanes);
    }

    /** Completes once {@link #nextSplits} would not wait. */
    public CompletionStage<?> whenReady(int max) {
        return demand(max).minimalCompletionStage();
    }

    /** Waits, cancellably, for at least one split. Gives none only at the end. A failure is thrown by every later call. */
    public List<byte[]> nextSplits(int max) {
        try {
            Cancellation.check();
            CompletableFuture<Void> readiness = demand(max);
            if (!readiness.isDone()) {
                Cancellation.onCancel(() -> fail(new PluginException(ErrorKind.CANCELLED, "the query was cancelled")));
                readiness.join();
            }
        } catch (PluginException cancelled) {
            fail(cancelled);
        }
        List<byte[]> splits = take(max);
        advance();
        return splits;
    }

    public Map<String, Long> statistics() {
        return figures.read();
    }

    /** Waits for no running call: its result is dropped when it comes. */
    @Override
    public void close() {
        fail(new PluginException(ErrorKind.CANCELLED, "the scan was closed"));
    }

    private CompletableFuture<Void> demand(int splits) {
        if (splits < 1) {
            throw new IllegalArgumentException("at least one split must be asked for, not " + splits);
        }
        CompletableFuture<Void> readiness;
        synchronized (this) {
            if (max == 0) {
                firstPull = System.nanoTime();
            }
            max = splits;
            if (waiter == null) {
                waiter = new CompletableFuture<>();
            }
            readiness = waiter;
        }
        advance();
        return readiness;
    }

    private synchronized List<byte[]> take(int most) {
        if (stop instanceof Error error) {
            throw error;
        }
        if (stop != null) {
            throw (RuntimeException) stop;
        }
        List<byte[]> splits = new ArrayList<>();
        while (splits.size() < most && !ready.isEmpty()) {
            splits.add(ready.remove());
        }
        return splits;
    }

    /** Follows every change that may allow more work. */
    private void advance() {
        try {
            unlessStopped(() -> crew.dispatch(max, max - ready.size()));
        } catch (RuntimeException | Error e) {
            fail(e);
        }
        wake();
    }

    private void wake() {
        CompletableFuture<Void> due;
        synchronized (this) {
            if (waiter == null || stop == null && ready.isEmpty() && !crew.isDone()) {
                return;
            }
            due = waiter;
            waiter = null;
        }
        due.complete(null);
    }

    /** The first cause stays. It is unchecked. */
    void fail(Throwable cause) {
        List<Worker> idle;
        boolean last;
        synchronized (this) {
            stop = stop == null ? cause : stop;
            ready.clear();
            idle = crew.dismissIdle();
            last = crew.workers() == 0;
        }
        try {
            idle.forEach(Worker::close);
            if (last) {
                folders.close();
            }
        } finally {
            wake();
        }
    }

    void runTurn(Worker worker) {
        synchronized (this) {
            if (!crew.beginTurn(worker)) {
                return;
            }
        }
        boolean done = false;
        Throwable cause = null;
        try {
            done = worker.takeTurn();
        } catch (RuntimeException | Error e) {
            cause = e;
        }
        synchronized (this) {
            // In one step with the turn's end, or a failed worker could be resumed.
            stop = stop == null ? cause : stop;
            cause = stop;
            crew.endTurn(worker, done);
        }
        if (cause == null) {
            advance();
        } else {
            fail(cause);
        }
    }

    void loaded(List<Directory> directories, boolean endsBatch) {
        unlessStopped(() -> backlog.add(directories, endsBatch));
        advance();
    }

    void offer(byte[] split) {
        unlessStopped(() -> {
            if (figures.get(Figure.FIRST_SPLIT_MICROS) == 0) {
                long micros = TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - firstPull);
                figures.add(Figure.FIRST_SPLIT_MICROS, Math.max(1, micros));
            }
            ready.add(split);
        });
        wake();
    }

    synchronized boolean hasRoom() {
        return stop == null && ready.size() < max;
    }

    synchronized boolean isStopped() {
        return stop != null;
    }

    synchronized void unlessStopped(Runnable action) {
        if (stop == null) {
            action.run();
        }
    }
}
