package sunda.bootstrap;

import java.io.IOException;
import java.util.Objects;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.Resource;

/** An instance of a user's function. It serves one query, whose cancellation interrupts it. */
abstract class FunctionInstance implements Handle {
    private final LoadedPlugin plugin;
    private final Resource function;
    private Thread running;
    private boolean cancelled;

    FunctionInstance(LoadedPlugin plugin, Resource function) {
        this.plugin = plugin;
        this.function = Objects.requireNonNull(function, "the plugin returned null");
    }

    final synchronized void begin() {
        if (cancelled) {
            throw new PluginException(ErrorKind.CANCELLED, "the query was cancelled");
        }
        running = Thread.currentThread();
    }

    /** No interrupt comes after this, so none can reach the thread's next call. */
    final synchronized void end() {
        running = null;
    }

    @Override
    public final synchronized void cancel() {
        cancelled = true;
        if (running != null) {
            running.interrupt();
        }
    }

    @Override
    public final LoadedPlugin plugin() {
        return plugin;
    }

    @Override
    public final void close() throws IOException {
        function.close();
    }
}
