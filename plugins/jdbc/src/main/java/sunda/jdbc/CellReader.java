package sunda.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import sunda.spi.ColumnWriter;

/** Appends one cell of the current row, null or not. Stateless. */
interface CellReader {
    /** Throws, rather than append a value that is not exactly the cell's. The caller names the column. */
    void read(ResultSet row, int index, ColumnWriter target) throws SQLException;
}
