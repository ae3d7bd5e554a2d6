package sunda.hudi;

import java.io.Closeable;
import java.io.IOException;
import org.apache.avro.Schema;
import sunda.spi.ColumnWriter;
import sunda.spi.Type;

/** The rows of a file slice. It is closed even when {@link #open} fails. */
interface Rows extends Closeable {
    /** A column that the files hold, and its place in the batch. */
    record Column(int index, Schema.Field field, Type type) {}

    void open() throws IOException;

    /** Appends the next row's values, or returns false at the end. */
    boolean copyNext(ColumnWriter[] writers) throws IOException;
}
