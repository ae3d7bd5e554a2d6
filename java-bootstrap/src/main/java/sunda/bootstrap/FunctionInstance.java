package sunda.bootstrap;

import java.io.IOException;
import java.util.Objects;
import sunda.spi.Resource;

/** An instance of a user's function. */
abstract class FunctionInstance implements Handle {
    private final LoadedPlugin plugin;
    private final Resource function;

    FunctionInstance(LoadedPlugin plugin, Resource function) {
        this.plugin = plugin;
        this.function = Objects.requireNonNull(function, "the plugin returned null");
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
