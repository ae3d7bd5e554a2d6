package sunda.spi;

/**
 * Rows for the host, valid only during the call that received them. Append one value to every column and call
 * {@link #endRow}, or append many to every column and call {@link #endRows}; stop when {@link #isFull}.
 */
public interface BatchWriter {
    int rowCount();

    int columnCount();

    ColumnWriter column(int index);

    /** How many more rows may be ended; 0 when the batch has reached its limit of rows or of bytes. */
    int remainingRows();

    default boolean isFull() {
        return remainingRows() == 0;
    }

    default void endRow() {
        endRows(1);
    }

    void endRows(int count);
}
