package sunda.spi;

/** Rows from the host, valid only during the call that received them. There may be rows and no columns. */
public interface BatchReader {
    int rowCount();

    int columnCount();

    ColumnReader column(int index);
}
