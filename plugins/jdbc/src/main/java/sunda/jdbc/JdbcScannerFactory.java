package sunda.jdbc;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import sunda.spi.ErrorKind;
import sunda.spi.Field;
import sunda.spi.PluginException;
import sunda.spi.ScanContext;
import sunda.spi.ScanRequest;
import sunda.spi.Scanner;
import sunda.spi.ScannerFactory;
import sunda.spi.Type;

/** {@code jdbc:reader}: reads a split, or the table or query that its properties name. */
final class JdbcScannerFactory implements ScannerFactory {
    static final String NAME = "reader";

    /** The driver holds this many rows on the heap, however wide they are. */
    private static final int MAX_FETCH_ROWS = 4_096;

    private final ConnectionPools pools;

    JdbcScannerFactory(ConnectionPools pools) {
        this.pools = pools;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Scanner open(ScanContext context) {
        JdbcProperties properties = new JdbcProperties(context.properties());
        ConnectionSettings settings = ConnectionSettings.of(properties);
        int fetchRows = Math.min(context.batchRows(), MAX_FETCH_ROWS);
        if (context.split().isPresent()) {
            properties.rejectSourceKeys("the split says what to read");
            Split split = Split.decode(context.split().get());
            return new JdbcScanner(
                    pools.join(settings),
                    Optional.of(split.columns()),
                    (session, pool) -> run(session, pool, split, fetchRows));
        }
        properties.reject("a reader is one stream", Key.PARTITION_COLUMN, Key.PARTITION_COUNT);
        Source source = Source.of(properties);
        return new JdbcScanner(
                pools.lease(settings),
                Optional.empty(),
                (session, pool) -> source.query().isPresent()
                        ? runQuery(session, pool, source.query().get(), context.columns(), fetchRows)
                        : runTable(session, pool, source, context.columns(), fetchRows));
    }

    /** The query is not wrapped, so it keeps its order and may be any statement that gives rows. */
    private static Cursor runQuery(
            Session session, ConnectionPool pool, String sql, Optional<List<Field>> wanted, int fetchRows)
            throws SQLException {
        Dialect.Result result = pool.dialect().run(session, sql, fetchRows);
        List<Column> all = result.columns();
        // Some drivers give a row's cells only from left to right.
        int[] positions = wanted.map(fields -> fields.stream().mapToInt(field -> Column.indexOf(all, field.name())))
                .orElseGet(() -> IntStream.range(0, all.size()))
                .sorted()
                .distinct()
                .toArray();
        return new Cursor(pool, result.rows(), all, positions);
    }

    private static Cursor runTable(
            Session session, ConnectionPool pool, Source source, Optional<List<Field>> wanted, int fetchRows)
            throws SQLException {
        Planner planner = Planner.describe(session, pool.dialect(), source.resolve(session, pool.dialect()));
        ScanRequest request = new ScanRequest(wanted.orElseGet(planner::fields), List.of(), OptionalLong.empty());
        return run(session, pool, planner.plan(request, false).split(), fetchRows);
    }

    private static Cursor run(Session session, ConnectionPool pool, Split split, int fetchRows) throws SQLException {
        ResultSet rows = session.query(split.query(), fetchRows);
        if (pool.dialect().enforcesTypes()) {
            requirePlannedTypes(pool.dialect(), split.columns(), rows.getMetaData());
        }
        int[] positions = IntStream.range(0, split.columns().size()).toArray();
        return new Cursor(pool, rows, split.columns(), positions);
    }

    /** A driver would silently convert the values of a column that was altered after the plan. */
    private static void requirePlannedTypes(Dialect dialect, List<Column> planned, ResultSetMetaData metadata)
            throws SQLException {
        for (int i = 0; i < planned.size(); i++) {
            Type expected = dialect.mapping(planned.get(i).type()).type();
            Type actual = dialect.mapping(SourceType.of(metadata, i + 1)).type();
            if (actual.kind() != expected.kind()) {
                throw new PluginException(
                        ErrorKind.EXTERNAL,
                        "column " + planned.get(i).name() + " changed from " + expected + " to " + actual
                                + " after the statement was planned; run it again");
            }
        }
    }
}
