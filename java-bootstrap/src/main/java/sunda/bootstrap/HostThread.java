package sunda.bootstrap;

import java.util.Arrays;

/** A thread on which the host calls Java, and the call that it is in. Its state is guarded by its monitor. */
final class HostThread {
    private static final ThreadLocal<HostThread> CURRENT = new ThreadLocals.Kept<>();
    /** Replaced whole, so that finding a thread allocates nothing and works on a full heap. */
    private static volatile HostThread[] all = {};

    private final Thread thread = Thread.currentThread();
    private final long number;
    private final boolean attachedByHost;
    private int depth;
    private ClassLoader outerLoader;
    private Call call;
    private boolean hasStaleLocals;

    private HostThread(long number, boolean attachedByHost) {
        this.number = number;
        this.attachedByHost = attachedByHost;
    }

    /** Null when the heap is too full to make one. */
    static HostThread current(long number, boolean attachedByHost) {
        try {
            HostThread current = CURRENT.get();
            if (current == null) {
                current = new HostThread(number, attachedByHost);
                add(current);
                CURRENT.set(current);
            }
            return current;
        } catch (OutOfMemoryError full) {
            return null;
        }
    }

    private static synchronized void add(HostThread added) {
        HostThread[] live = new HostThread[all.length + 1];
        int count = 0;
        for (HostThread other : all) {
            if (other.thread.isAlive() && other.thread != added.thread) {
                live[count++] = other;
            }
        }
        live[count++] = added;
        all = Arrays.copyOf(live, count);
    }

    /** Null for a thread that has not reached Java yet. */
    static HostThread numbered(long number) {
        for (HostThread other : all) {
            if (other.number == number) {
                return other;
            }
        }
        return null;
    }

    /**
     * Empties the thread-locals of the host's threads, which would keep old loaders alive. No plugin may rely on them
     * from one call to the next, since calls move between threads. A busy thread does it when its call ends.
     */
    static void forgetThreadLocals() {
        for (HostThread other : all) {
            synchronized (other) {
                other.hasStaleLocals = other.attachedByHost;
                other.clearLocalsIfIdle();
            }
        }
    }

    private void clearLocalsIfIdle() {
        if (hasStaleLocals && depth == 0) {
            hasStaleLocals = false;
            ThreadLocals.clear(thread);
        }
    }

    synchronized void enter() {
        if (depth++ == 0) {
            outerLoader = thread.getContextClassLoader();
        }
    }

    /** From now on the call can be interrupted and stopped. */
    synchronized void expose(Call running) {
        if (depth == 1) {
            call = running;
        }
    }

    synchronized void leave() {
        if (depth > 0 && --depth == 0) {
            outerLoader = null;
            call = null;
            clearLocalsIfIdle();
        }
    }

    /** Does what a stop may have kept the last call from doing. A stop that is still on its way is thrown in here. */
    void settle() {
        Thread.yield();
        synchronized (this) {
            if (call != null) {
                call.release();
            }
            if (depth > 0) {
                thread.setContextClassLoader(outerLoader);
                depth = 1;
                leave();
            }
        }
        CurrentPlugin.restore(null);
        Thread.interrupted();
    }

    /** False when the thread is not in a call. */
    synchronized boolean interrupt() {
        if (call != null) {
            thread.interrupt();
        }
        return call != null;
    }

    /** False when the thread is not in a call, or is where a stop would do lasting harm. */
    boolean stop() {
        if (!Stop.isSafe(thread)) {
            return false;
        }
        synchronized (this) {
            return call != null && Stop.throwIn(thread);
        }
    }
}
