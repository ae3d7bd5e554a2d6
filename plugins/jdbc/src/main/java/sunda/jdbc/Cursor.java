package sunda.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import sunda.spi.BatchWriter;
import sunda.spi.ColumnWriter;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Copies the rows of a running query into batches. One thread at a time may use it. */
final class Cursor {
    private final DriverCalls driver;
    private final ResultSet rows;
    private final List<Column> columns;
    private final int[] indexes;
    private final CellReader[] readers;

    /** Null where the driver keeps one size. */
    private final FetchSize fetchSize;

    /** Reads the result's columns at these positions, which count from 0. */
    Cursor(ConnectionPool pool, ResultSet rows, List<Column> resultColumns, int[] positions) throws SQLException {
        driver = pool.driver();
        this.rows = rows;
        columns = Arrays.stream(positions).mapToObj(resultColumns::get).toList();
        indexes = Arrays.stream(positions).map(position -> position + 1).toArray();
        Dialect dialect = pool.dialect();
        fetchSize = dialect.sizesFetches() ? new FetchSize(rows) : null;
        readers = new CellReader[indexes.length];
        for (int i = 0; i < readers.length; i++) {
            mapping(dialect, columns.get(i));
            readers[i] = dialect.reader(columns.get(i).type(), rows.getMetaData(), indexes[i], fetchSize);
        }
    }

    /** Fails for a column that cannot be read. */
    static Mapping mapping(Dialect dialect, Column column) {
        Mapping mapping = dialect.mapping(column.type());
        if (!mapping.isSupported()) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED,
                    "column " + column.name() + " has type " + column.type().name() + ", which cannot be read; leave it"
                            + " out, or CAST it in 'query_sql'");
        }
        return mapping;
    }

    List<Column> columns() {
        return columns;
    }

    /** False when the result has ended. */
    boolean fill(BatchWriter batch) throws SQLException {
        ColumnWriter[] targets = new ColumnWriter[readers.length];
        Arrays.setAll(targets, batch::column);
        while (!batch.isFull()) {
            if (!rows.next()) {
                return false;
            }
            copyRow(targets);
            batch.endRow();
            if (fetchSize != null) {
                fetchSize.endRow();
            }
        }
        return true;
    }

    private void copyRow(ColumnWriter[] targets) {
        int i = 0;
        try {
            for (; i < targets.length; i++) {
                readers[i].read(rows, indexes[i], targets[i]);
            }
        } catch (PluginException e) {
            throw e;
        } catch (SQLException | RuntimeException | AbstractMethodError e) {
            throw driver.failure(
                    ErrorKind.INVALID_VALUE,
                    "column " + columns.get(i).name() + " has a value that cannot be read as " + targets[i].type()
                            + "; correct the value, or convert the column in 'query_sql'",
                    e);
        }
    }
}
