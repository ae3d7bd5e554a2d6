package sunda.jdbc;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** What differs between databases in writing. This class assumes only JDBC itself. Each writer has its own. */
class WriteDialect {
    private static final SourceType UNKNOWN = new SourceType(Types.OTHER, "UNKNOWN", 0, 0, true);

    static WriteDialect of(Product product) {
        return switch (product) {
            case POSTGRESQL -> new PostgresWrites();
            case MYSQL -> new MySqlWrites();
            case SQLITE -> new SqliteWrites();
            case H2 -> new H2Writes();
            case DUCKDB -> new DuckDbWrites();
            case OTHER -> new WriteDialect();
        };
    }

    /** Runs before the transaction, on a connection that only this writer uses. */
    void setUp(Connection connection, Relation table) throws SQLException {}

    /** Why a rollback might leave rows in the table; empty when it cannot. */
    Optional<String> rollbackObstacle(Connection connection, Relation table) throws SQLException {
        return connection.getMetaData().supportsTransactions()
                ? Optional.empty()
                : Optional.of("the driver has no transactions");
    }

    /** Whether one statement of many rows is much faster than the driver's batch of single ones. */
    boolean prefersManyRows() {
        return false;
    }

    /** Whether a text column's declared length has any effect. */
    boolean limitsText() {
        return true;
    }

    /** A decimal column's scale, which is negative when it rounds to tens or more. */
    int scale(SourceType decimal) {
        return decimal.scale();
    }

    /** The digits after the second that the column is sure to keep. */
    int fractionDigits(TargetColumn column) {
        return Math.max(0, column.source().scale());
    }

    static int digitsOfUnit(TargetColumn column) {
        return 3 * column.type().unit().ordinal();
    }

    final TargetColumn element(TargetColumn list) {
        return new TargetColumn(
                list.name(),
                elementSource(list.source()),
                list.type().children().get(0).type());
    }

    SourceType elementSource(SourceType array) {
        return ArrayTypeNames.element(array.name()).orElse(UNKNOWN);
    }

    /** Refuses a value of the column's type that this database would change all the same. */
    void check(Object value, TargetColumn column) throws SQLDataException {}

    void bindNull(PreparedStatement statement, int index, TargetColumn column) throws SQLException {
        statement.setNull(index, column.source().jdbcType());
    }

    /** Takes what {@link ExactValues} gave. */
    void bind(PreparedStatement statement, int index, Object value, TargetColumn column) throws SQLException {
        if (value instanceof Long number) {
            statement.setLong(index, number);
        } else if (value instanceof String text) {
            statement.setString(index, text);
        } else if (value instanceof BigDecimal number) {
            statement.setBigDecimal(index, number);
        } else if (value instanceof byte[] bytes) {
            statement.setBytes(index, bytes);
        } else if (value instanceof List<?>) {
            String element = element(column).source().name();
            statement.setArray(
                    index, statement.getConnection().createArrayOf(element, (Object[]) object(value, column)));
        } else {
            statement.setObject(index, object(value, column));
        }
    }

    /** The value in the class that JDBC 4.2 names for it. */
    Object object(Object value, TargetColumn column) {
        if (value instanceof List<?> elements) {
            TargetColumn part = element(column);
            return elements.stream().map(element -> object(element, part)).toArray();
        }
        return value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value;
    }
}
