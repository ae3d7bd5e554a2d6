package sunda.iceberg;

import java.io.Closeable;
import java.io.IOException;
import sunda.spi.BatchWriter;

/** The rows of an open file or listing. */
interface Rows extends Closeable {
    /** Appends rows until the batch is full or holds {@code most}, and returns false when none is left. */
    boolean fill(BatchWriter batch, long most) throws IOException;
}
