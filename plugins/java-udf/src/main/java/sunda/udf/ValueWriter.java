package sunda.udf;

import sunda.spi.ColumnWriter;

/**
 * Appends a Java value to a column, and keeps nothing of it, so the function may reuse the object. One thread at a time
 * may use it. Public only because generated code is in another loader.
 */
public abstract class ValueWriter {
    ValueWriter() {}

    /** The value must not be null. */
    public abstract void write(ColumnWriter column, Object value);

    final void writeNullable(ColumnWriter column, Object value) {
        if (value == null) {
            column.appendNull();
        } else {
            write(column, value);
        }
    }
}
