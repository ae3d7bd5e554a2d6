package sunda.udf.hive;

import sunda.spi.ColumnWriter;

/** Appends values that one inspector reads. Each is copied at once, since functions reuse their objects. */
interface ResultWriter {
    void writePresent(ColumnWriter column, Object value);

    default void write(ColumnWriter column, Object value) {
        if (value == null) {
            column.appendNull();
        } else {
            writePresent(column, value);
        }
    }
}
