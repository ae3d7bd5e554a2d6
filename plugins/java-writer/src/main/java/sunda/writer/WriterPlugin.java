package sunda.writer;

import java.util.List;
import sunda.spi.Plugin;
import sunda.spi.WriterFactory;

/** Writes rows to local files. */
public final class WriterPlugin implements Plugin {
    /** For {@link java.util.ServiceLoader}. */
    public WriterPlugin() {}

    @Override
    public List<WriterFactory> writers() {
        return List.of(new LocalFileFactory());
    }
}
