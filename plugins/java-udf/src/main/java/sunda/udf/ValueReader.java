package sunda.udf;

import sunda.spi.ColumnReader;

/**
 * Makes the Java value of a row. The function may keep or change what it is given. One thread at a time may use it. Public
 * only because generated code is in another loader.
 */
public abstract class ValueReader {
    ValueReader() {}

    /** The row must not be null. */
    public abstract Object read(ColumnReader column, int row);

    final Object readNullable(ColumnReader column, int row) {
        return column.isNull(row) ? null : read(column, row);
    }
}
