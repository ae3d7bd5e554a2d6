package sunda.jdbc;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.TimeUnit;
import sunda.spi.Type;

/**
 * What differs between databases. This class is the generic dialect, which assumes only JDBC itself; a subclass
 * overrides what it knows better. Stateless.
 */
class Dialect {
    /** A running query, before its first row. */
    record Result(List<Column> columns, ResultSet rows) {}

    /** Settings for the driver. They must leave alone whatever the URL sets. */
    Map<String, String> connectionProperties(String url) {
        return Map.of();
    }

    /** Leaves out the settings that the URL has, since drivers disagree about which of the two wins. */
    static Map<String, String> unlessSetIn(String url, Map<String, String> settings) {
        Map<String, String> unset = new HashMap<>(settings);
        unset.keySet()
                .removeIf(key ->
                        Pattern.compile("(?i)[?&;]" + key + "=").matcher(url).find());
        return unset;
    }

    /** What to check when connecting fails. The caller masks secrets. */
    String connectionAdvice(String url) {
        return "check 'jdbc_url', 'user' and 'password'";
    }

    /** Runs once on each new connection. */
    void setUp(Connection connection) throws SQLException {}

    /** Makes the driver fetch rows as they are needed. */
    void stream(PreparedStatement statement, int fetchRows) throws SQLException {
        try {
            statement.setFetchSize(fetchRows);
        } catch (SQLFeatureNotSupportedException e) {
            // It is a hint, and such a driver chooses for itself.
        }
    }

    /** Whether {@link #stream} asks for {@link FetchSize#FIRST} rows, and {@link #reader} counts their bytes. */
    boolean sizesFetches() {
        return false;
    }

    /** Stops the statement on the server. Called from another thread than the one that reads. */
    void cancel(Connection connection, Statement statement) throws SQLException {
        statement.cancel();
    }

    /** Whether closing a result may read its remaining rows, so that the connection has to be aborted instead. */
    boolean drainsOnClose() {
        return true;
    }

    /** Whether every value has its column's type. */
    boolean enforcesTypes() {
        return true;
    }

    Mapping mapping(SourceType type) {
        return StandardTypes.map(type, this);
    }

    final Type.Kind kind(TableColumn column) {
        return mapping(column.column().type()).type().kind();
    }

    /** The reader for one column of a running query, where the result allows a better one than the type's. */
    CellReader reader(SourceType type, ResultSetMetaData result, int index, FetchSize fetch) throws SQLException {
        return mapping(type).reader();
    }

    /** Some drivers report 0 digits for every time, so 0 is taken to mean unknown. */
    TimeUnit timeUnit(int digits) {
        return digits == 0 ? TimeUnit.MICROSECOND : StandardTypes.unitOf(digits);
    }

    /** Runs a user's query as it is. */
    Result run(Session session, String sql, int fetchRows) throws SQLException {
        ResultSet rows = session.query(new RemoteQuery(sql), fetchRows);
        return new Result(Column.allOf(rows.getMetaData()), rows);
    }

    /** Asks an empty result rather than the catalog, so that the types are those that a scan will meet. */
    List<TableColumn> columns(Session session, Relation relation) throws SQLException {
        return tableColumns(session, resultColumns(session, relation), this::comparability);
    }

    static List<Column> resultColumns(Session session, Relation relation) throws SQLException {
        return Column.allOf(session.query("SELECT * FROM " + relation.sql() + " WHERE 1 = 0")
                .getMetaData());
    }

    final List<TableColumn> tableColumns(
            Session session, List<Column> columns, Function<SourceType, Comparability> comparability)
            throws SQLException {
        DatabaseMetaData metadata = session.connection().getMetaData();
        List<TableColumn> described = new ArrayList<>();
        for (Column column : columns) {
            described.add(new TableColumn(column, quote(metadata, column.name()), comparability.apply(column.type())));
        }
        return described;
    }

    /** Only exact numbers compare alike everywhere. Some databases hold dates that are both null and not. */
    Comparability comparability(SourceType type) {
        return switch (mapping(type).type().kind()) {
            case INT8, INT16, INT32, INT64, UINT64 -> Comparability.ORDER;
            case DECIMAL128, DECIMAL256 ->
                StandardTypes.hasFloatingScale(type) ? Comparability.NULLS : Comparability.ORDER;
            case BOOLEAN, FLOAT32, FLOAT64, STRING, BINARY -> Comparability.NULLS;
            default -> Comparability.NONE;
        };
    }

    String quote(DatabaseMetaData metadata, String name) throws SQLException {
        String mark = metadata.getIdentifierQuoteString();
        if (mark != null && !mark.isBlank()) {
            return mark + name.replace(mark, mark + mark) + mark;
        }
        if (!name.matches("[A-Za-z_]\\w*")) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED,
                    "the name '" + name + "' needs quotes, which this driver does not offer; use 'query_sql'");
        }
        return name;
    }

    /** Whether the database takes this value, and compares the column with it as the host would. */
    boolean canCompare(TableColumn column, Object value) {
        return true;
    }

    /** True too for a value that has no year. An instant's year is that of UTC. */
    static boolean inYears(Object value, int first, int last) {
        Object local = value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value;
        if (local instanceof Temporal moment && moment.isSupported(ChronoField.YEAR)) {
            int year = moment.get(ChronoField.YEAR);
            return year >= first && year <= last;
        }
        return true;
    }

    /** The left side of a comparison. */
    String operand(TableColumn column) {
        return kind(column) == Type.Kind.STRING ? textOperand(column.sql()) : column.sql();
    }

    /**
     * Whether to test the bare column for equality too, because {@link #operand} hides it from its indexes. That test
     * must pass every row that the exact one does.
     */
    boolean narrowsByIndex(TableColumn column, Object value) {
        return false;
    }

    String isNull(TableColumn column) {
        return column.sql() + " IS NULL";
    }

    /** The left side of a comparison with text. */
    String textOperand(String column) {
        return column;
    }

    /** A test, in which one {@code ?} is plain text, that the column starts with that text. */
    Optional<String> startsWith(String column) {
        return Optional.empty();
    }

    /** The end of a statement that limits its rows to one {@code ?}. Without it the driver is told the limit. */
    Optional<String> limitClause() {
        return Optional.empty();
    }

    void bind(PreparedStatement statement, int index, Object value) throws SQLException {
        if (value instanceof Long number) {
            statement.setLong(index, number);
        } else if (value instanceof BigDecimal number) {
            statement.setBigDecimal(index, number);
        } else if (value instanceof Instant instant) {
            statement.setObject(index, instant.atOffset(ZoneOffset.UTC));
        } else {
            statement.setObject(index, value);
        }
    }
}
