package sunda.spi;

import java.io.IOException;

/** Something that holds state for the host. It may be closed on another thread than the one that made it. */
public interface Resource extends AutoCloseable {
    /** Frees what this holds. The host calls it once, never during another call to the same object. */
    @Override
    default void close() throws IOException {}
}
