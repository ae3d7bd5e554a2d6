package sunda.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import sunda.spi.Type;

/** MySQL and MariaDB, through the driver of either. */
final class MySqlDialect extends Dialect {
    /** The server sends rows without being asked, so a small fetch costs no round trip. */
    private static final int FETCH_ROWS = 4;

    private static final Instant FIRST_TIMESTAMP = Instant.ofEpochSecond(1);
    private static final Instant LAST_TIMESTAMP = Instant.ofEpochSecond(Integer.MAX_VALUE);

    private final boolean zeroDatesAreNull;
    private final MySqlTypes types;

    MySqlDialect(boolean zeroDatesAreNull) {
        this.zeroDatesAreNull = zeroDatesAreNull;
        types = new MySqlTypes(zeroDatesAreNull);
    }

    /** Only statements that the server prepares get a FLOAT with all its digits. */
    @Override
    Map<String, String> connectionProperties(String url) {
        return unlessSetIn(
                url,
                Map.of(
                        "useServerPrepStmts", "true",
                        "cachePrepStmts", "false",
                        "tinyInt1isBit", "false",
                        "yearIsDateType", "false",
                        "characterSetResults", "UTF-8",
                        "netTimeoutForStreamingResults", "0"));
    }

    /** In UTC every TIMESTAMP has a text of its own. The server would drop a reader that paused for a minute. */
    @Override
    void setUp(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET time_zone = '+00:00', net_write_timeout = 86400");
        }
    }

    @Override
    void stream(PreparedStatement statement, int fetchRows) throws SQLException {
        statement.setFetchSize(DriverExtensions.isFromConnectorJ(statement) ? Integer.MIN_VALUE : FETCH_ROWS);
    }

    /** Both drivers' statements ignore a cancellation once the first rows have come, while the server works on. */
    @Override
    void cancel(Connection connection, Statement statement) throws SQLException {
        if (!DriverExtensions.run(connection, "cancelCurrentQuery")) {
            if (DriverExtensions.ask(statement, "getStatementExecuting").orElse(null)
                    instanceof AtomicBoolean executing) {
                executing.set(true);
            }
            statement.cancel();
        }
    }

    @Override
    Mapping mapping(SourceType type) {
        return types.map(type).orElseGet(() -> super.mapping(type));
    }

    @Override
    List<TableColumn> columns(Session session, Relation relation) throws SQLException {
        List<TableColumn> columns = super.columns(session, relation);
        boolean stored = isBaseTable(session, relation);
        // An aggregate gives a row even of no rows, and has its column's character set.
        String charsets = columns.stream()
                .map(column -> isText(column) ? "CHARSET(MAX(" + column.sql() + "))" : "''")
                .collect(Collectors.joining(", "));
        ResultSet row = session.query("SELECT " + charsets
                + ", CHARSET('a') = 'utf8mb4' AND '' IS NOT NULL, COUNT(*) FROM " + relation.sql() + " WHERE 1 = 0");
        row.next();
        boolean sendsAnyText = row.getBoolean(columns.size() + 1);
        List<TableColumn> described = new ArrayList<>();
        for (TableColumn column : columns) {
            // A quotient compares with more digits than it shows.
            boolean computed = !stored && column.column().type().jdbcType() == Types.DECIMAL;
            described.add(new TableColumn(
                    column.column(),
                    column.sql(),
                    computed || (isText(column) && !sendsAnyText) ? Comparability.NULLS : column.comparability(),
                    "utf8mb4".equals(row.getString(described.size() + 1))));
        }
        return described;
    }

    private static boolean isBaseTable(Session session, Relation relation) throws SQLException {
        String sql = "SELECT 1 FROM information_schema.tables WHERE table_type = 'BASE TABLE'"
                + " AND table_schema = COALESCE(NULLIF(?, ''), DATABASE()) AND table_name = ?";
        return relation.table().isPresent()
                && session.query(
                                sql,
                                relation.schema().orElse(""),
                                relation.table().get())
                        .next();
    }

    private boolean isText(TableColumn column) {
        return kind(column) == Type.Kind.STRING && column.comparability() == Comparability.ORDER;
    }

    @Override
    Comparability comparability(SourceType type) {
        return switch (mapping(type).type().kind()) {
            case STRING ->
                type.name().equals("JSON") || type.jdbcType() == Types.NULL ? Comparability.NULLS : Comparability.ORDER;
            case BINARY -> Comparability.NULLS;
            case UNSUPPORTED -> Comparability.NONE;
            default -> Comparability.ORDER;
        };
    }

    @Override
    boolean canCompare(TableColumn column, Object value) {
        if (value instanceof Float || value instanceof Double) {
            return Double.isFinite(((Number) value).doubleValue());
        }
        if (value instanceof Instant instant) {
            return !instant.isBefore(FIRST_TIMESTAMP) && !instant.isAfter(LAST_TIMESTAMP);
        }
        return inYears(value, 1, 9_999);
    }

    /** Arithmetic makes a plain number of a column that has rules of its own: a YEAR equals 20 when it is 2020. */
    @Override
    String operand(TableColumn column) {
        String name = column.sql();
        return switch (kind(column)) {
            case STRING -> textOperand(name);
            case FLOAT32, FLOAT64 -> "(" + name + " + 0E0)";
            case DATE, TIMESTAMP, TIMESTAMP_TZ ->
                zeroDatesAreNull
                        ? "CASE WHEN DAYOFMONTH(%1$s) BETWEEN 1 AND DAYOFMONTH(LAST_DAY(%1$s)) THEN %1$s END"
                                .formatted(name)
                        : name;
            default -> Set.of("YEAR", "BIT").contains(column.column().type().name()) ? "(" + name + " + 0)" : name;
        };
    }

    @Override
    String textOperand(String column) {
        return "CAST(CONVERT(" + column + " USING utf8mb4) AS BINARY)";
    }

    /** Comparing with a character that the column's set lacks is an error. */
    @Override
    boolean narrowsByIndex(TableColumn column, Object value) {
        return value instanceof String text
                && column.column().type().name().endsWith("CHAR")
                && (column.holdsAnyText() || text.chars().allMatch(c -> c < 0x7F));
    }

    /** In a NOT NULL column, IS NULL would match a zero date. */
    @Override
    String isNull(TableColumn column) {
        return switch (kind(column)) {
            case DATE, TIMESTAMP, TIMESTAMP_TZ -> operand(column) + " <=> NULL";
            default -> super.isNull(column);
        };
    }

    @Override
    Optional<String> startsWith(String column) {
        return Optional.of("INSTR(" + textOperand(column) + ", CAST(? AS BINARY)) = 1");
    }

    @Override
    Optional<String> limitClause() {
        return Optional.of("LIMIT ?");
    }

    @Override
    void bind(PreparedStatement statement, int index, Object value) throws SQLException {
        if (Literals.isTemporal(value)) {
            statement.setString(index, Literals.text(value, "", ""));
        } else if (value instanceof Float number) {
            statement.setDouble(index, number);
        } else {
            super.bind(statement, index, value);
        }
    }
}
