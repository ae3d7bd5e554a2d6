package sunda.bench.jdbc;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.postgresql.Driver;
import sunda.spi.BatchWriter;
import sunda.spi.Field;
import sunda.spi.ScanContext;
import sunda.spi.Scanner;
import sunda.spi.ScannerFactory;
import sunda.spi.Type;

/** Reads a whole table, and gives its {@link Tally} as one row. One thread at a time may use it. */
final class BaselineFactory implements ScannerFactory {
    /** What the {@code jdbc} plugin asks PostgreSQL for, with rows as narrow as these. */
    private static final int FETCH_ROWS = 8_192;

    interface Technique {
        void read(ResultSet rows, int batchRows, Tally tally) throws SQLException, IOException;
    }

    private final Technique technique;
    /** Kept between runs, as a pool would keep it. */
    private Connection connection;

    BaselineFactory(Technique technique) {
        this.technique = technique;
    }

    @Override
    public String name() {
        return "reader";
    }

    @Override
    public Scanner open(ScanContext context) throws SQLException, IOException {
        Map<String, String> properties = context.properties();
        if (connection == null) {
            connection = connect(properties);
        }
        Tally tally = new Tally(Boolean.parseBoolean(properties.get("sum")));
        try (PreparedStatement statement = connection.prepareStatement("SELECT * FROM " + properties.get("table"))) {
            statement.setFetchSize(FETCH_ROWS);
            technique.read(statement.executeQuery(), context.batchRows(), tally);
        }
        connection.rollback();
        return new Answer(tally);
    }

    private static Connection connect(Map<String, String> properties) throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("user", properties.get("user"));
        settings.setProperty("password", properties.get("password"));
        Connection connection = new Driver().connect(properties.get("jdbc_url"), settings);
        // The driver streams only in a transaction.
        connection.setAutoCommit(false);
        return connection;
    }

    void disconnect() throws SQLException {
        if (connection != null) {
            connection.close();
        }
    }

    private record Answer(Tally tally) implements Scanner {
        @Override
        public List<Field> columns() {
            return List.of(new Field("rows", Type.INT64), new Field("nulls", Type.INT64), new Field("sum", Type.INT64));
        }

        @Override
        public boolean next(BatchWriter batch) {
            batch.column(0).appendLong(tally.rows);
            batch.column(1).appendLong(tally.nulls);
            batch.column(2).appendLong(tally.sum);
            batch.endRow();
            return false;
        }
    }
}
