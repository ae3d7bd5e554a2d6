package sunda.spi.internal;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** A query's running call to an object that other queries use too. All state is guarded by the class. */
public final class SharedCall {
    /** A cancellation can overtake the call that it is aimed at, but not by this many others. */
    private static final int REMEMBERED_QUERIES = 1_024;

    private static final List<SharedCall> RUNNING = new ArrayList<>();
    private static final Set<Long> CANCELLED = new LinkedHashSet<>();

    private final Thread thread = Thread.currentThread();
    private final long query;
    private final List<Runnable> actions = new ArrayList<>();
    private boolean cancelled;

    private SharedCall(long query) {
        this.query = query;
        cancelled = CANCELLED.contains(query);
    }

    public static synchronized SharedCall begin(long query) {
        SharedCall call = new SharedCall(query);
        RUNNING.add(call);
        return call;
    }

    public static synchronized void end(SharedCall call) {
        RUNNING.remove(call);
    }

    public static void cancel(long query) {
        markCancelled(query).forEach(Runnable::run);
    }

    private static synchronized List<Runnable> markCancelled(long query) {
        if (CANCELLED.add(query) && CANCELLED.size() > REMEMBERED_QUERIES) {
            CANCELLED.remove(CANCELLED.iterator().next());
        }
        List<Runnable> due = new ArrayList<>();
        for (SharedCall call : RUNNING) {
            if (call.query == query && !call.cancelled) {
                call.cancelled = true;
                due.addAll(call.actions);
            }
        }
        return due;
    }

    public static synchronized void check() {
        SharedCall call = current();
        if (call != null && call.cancelled) {
            throw new PluginException(ErrorKind.CANCELLED, "the query was cancelled");
        }
    }

    public static synchronized void onCancel(Runnable action) {
        check();
        SharedCall call = current();
        if (call != null) {
            call.actions.add(action);
        }
    }

    private static SharedCall current() {
        for (SharedCall call : RUNNING) {
            if (call.thread == Thread.currentThread()) {
                return call;
            }
        }
        return null;
    }
}
