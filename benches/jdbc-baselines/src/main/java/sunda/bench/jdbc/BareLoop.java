package sunda.bench.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;

/** A loop written for the benchmark's table, which reads every cell and keeps none. */
final class BareLoop {
    private BareLoop() {}

    static void read(ResultSet rows, int batchRows, Tally tally) throws SQLException {
        while (rows.next()) {
            readRow(rows, tally);
        }
    }

    private static void readRow(ResultSet row, Tally tally) throws SQLException {
        tally.rows++;
        tally.add(row.getInt(1), row.wasNull());
        tally.add(row.getLong(2), row.wasNull());
        tally.add(Double.doubleToRawLongBits(row.getDouble(3)), row.wasNull());
        tally.add(row.getBigDecimal(4));
        tally.add(row.getString(5));
        tally.add(row.getString(6));
        tally.add(row.getObject(7, LocalDate.class));
        tally.add(row.getObject(8, LocalDateTime.class));
        tally.add(row.getBoolean(9) ? 1 : 0, row.wasNull());
    }
}
