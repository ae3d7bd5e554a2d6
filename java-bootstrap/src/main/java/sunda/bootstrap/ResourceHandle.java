package sunda.bootstrap;

import java.io.IOException;
import java.util.Objects;
import sunda.spi.Resource;

/** A handle that only holds what a plugin made. */
record ResourceHandle(LoadedPlugin plugin, Resource resource) implements Handle {
    ResourceHandle {
        Objects.requireNonNull(resource, "the plugin returned null");
    }

    @Override
    public void close() throws IOException {
        resource.close();
    }
}
