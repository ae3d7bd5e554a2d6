package sunda.udf.hive;

import org.apache.hadoop.hive.ql.exec.MapredContext;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.Resource;
import sunda.spi.Type;
import sunda.spi.internal.LoaderScope;

/** What instances of every kind do: run the user's code under its loader and its session, and word its failures. */
abstract class HiveInstance implements Resource {
    interface Work {
        void run() throws Exception;
    }

    private static final int ROWS_BETWEEN_CHECKS = 64;

    final CallSite site;
    Arguments arguments;
    private final ClassLoader loader;
    private HiveSession.Task task;
    private Type resultType;
    private boolean closed;

    HiveInstance(CallSite site, ClassLoader loader) {
        this.site = site;
        this.loader = loader;
    }

    /** Makes the user's objects, and returns the result's type, which is {@code declared} unless that is null. */
    abstract Type initialize(Type declared) throws Exception;

    /** Closes the user's objects, of which a failed {@link #initialize} may have made only some. */
    abstract void release() throws Exception;

    final void open(Type declared) {
        try {
            enter(() -> {
                HiveSession session = site.session();
                task = session == null ? null : session.newTask(loader, site.need == SessionNeed.TASK);
            });
            enter(() -> {
                arguments = new Arguments(site.arguments, site.zone);
                resultType = initialize(declared);
            });
        } catch (Throwable e) {
            discard();
            throw site.function.failure(ErrorKind.INVALID_INPUT, "cannot call " + site, e);
        }
    }

    final Type resultType() {
        return resultType;
    }

    final Object newFunction() throws ReflectiveOperationException {
        return site.function.instantiate(loader);
    }

    /** What {@code configure} takes, or null when the function has no use for it. Valid during a {@link #run}. */
    final MapredContext context() {
        return site.need == SessionNeed.TASK ? MapredContext.get() : null;
    }

    final void run(Work work) {
        if (closed) {
            throw new IllegalStateException("a function's instance was used after it was closed");
        }
        try {
            enter(work);
        } catch (Throwable e) {
            throw failure(e);
        }
    }

    final PluginException failure(Throwable thrown) {
        return site.function.failure(ErrorKind.INVALID_VALUE, site + " failed", thrown);
    }

    /** Hive keeps its session in thread-locals, and the next call may come on another thread. */
    final void enter(Work work) throws Exception {
        Thread thread = Thread.currentThread();
        ClassLoader previous = thread.getContextClassLoader();
        HiveSession.Task attached = task;
        try {
            if (attached != null) {
                attached.attach();
            }
            // Last, because attaching a session sets a loader too.
            thread.setContextClassLoader(loader);
            work.run();
        } finally {
            if (attached != null) {
                attached.detach();
            }
            thread.setContextClassLoader(previous);
        }
    }

    static void checkCancelled(int row) {
        if (row % ROWS_BETWEEN_CHECKS == 0 && Thread.currentThread().isInterrupted()) {
            throw cancelled();
        }
    }

    static PluginException cancelled() {
        return new PluginException(ErrorKind.CANCELLED, "the query was cancelled");
    }

    /** Closes an instance that saw no row. */
    final void discard() {
        try {
            close();
        } catch (PluginException e) {
            // Hive never closes its planner's instances, so a function need not expect it.
        }
    }

    @Override
    public final void close() {
        if (!closed) {
            try {
                run(this::release);
            } finally {
                closed = true;
                if (loader != site.function.inspected() && loader instanceof LoaderScope.Retirable own) {
                    own.retire();
                }
            }
        }
    }
}
