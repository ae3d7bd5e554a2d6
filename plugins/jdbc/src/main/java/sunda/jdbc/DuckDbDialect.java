package sunda.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import sunda.spi.TimeUnit;
import sunda.spi.Type;

/** DuckDB. */
final class DuckDbDialect extends Dialect {
    /** The digits of the largest 128-bit integer. */
    private static final int HUGE_DIGITS = 39;

    @Override
    Map<String, String> connectionProperties(String url) {
        return unlessSetIn(url, Map.of("jdbc_stream_results", "true"));
    }

    @Override
    boolean drainsOnClose() {
        return false;
    }

    @Override
    Mapping mapping(SourceType type) {
        return switch (type.name()) {
            case "BOOLEAN" -> new Mapping(Type.BOOLEAN, CellReaders::readBoolean);
            case "UTINYINT" -> new Mapping(Type.INT16, CellReaders::readLong);
            case "USMALLINT" -> new Mapping(Type.INT32, CellReaders::readLong);
            case "UINTEGER" -> new Mapping(Type.INT64, CellReaders::readLong);
            case "UBIGINT" -> new Mapping(Type.UINT64, CellReaders::readBigInteger);
            case "HUGEINT", "UHUGEINT" -> new Mapping(Type.decimal(HUGE_DIGITS, 0), CellReaders::readBigInteger);
            case "FLOAT" -> new Mapping(Type.FLOAT32, CellReaders::readFloat);
            case "ENUM", "BIT", "INTERVAL", "\"NULL\"" -> StandardTypes.STRING;
            case "DATE" -> new Mapping(Type.DATE, DuckDbCells::readDate);
            case "TIME" -> new Mapping(Type.time(TimeUnit.MICROSECOND), DuckDbCells::readTime);
            case "TIMESTAMP_S" -> timestamp(TimeUnit.SECOND);
            case "TIMESTAMP_MS" -> timestamp(TimeUnit.MILLISECOND);
            case "TIMESTAMP" -> new Mapping(Type.timestamp(TimeUnit.MICROSECOND), DuckDbCells::readMicros);
            case "TIMESTAMP_NS" -> timestamp(TimeUnit.NANOSECOND);
            case "TIMESTAMP WITH TIME ZONE" ->
                new Mapping(Type.timestamp(TimeUnit.MICROSECOND, "UTC"), DuckDbCells::readInstant);
            default -> super.mapping(type);
        };
    }

    private static Mapping timestamp(TimeUnit unit) {
        return new Mapping(Type.timestamp(unit), DuckDbCells::readTimestamp);
    }

    @Override
    Comparability comparability(SourceType type) {
        return switch (mapping(type).type().kind()) {
            case STRING -> type.name().equals("VARCHAR") ? Comparability.ORDER : Comparability.NULLS;
            case DECIMAL256, BINARY, LIST -> Comparability.NULLS;
            case TIMESTAMP -> type.name().equals("TIMESTAMP") ? Comparability.ORDER : Comparability.NULLS;
            case UNSUPPORTED -> Comparability.NONE;
            default -> Comparability.ORDER;
        };
    }

    @Override
    boolean canCompare(TableColumn column, Object value) {
        return inYears(value, 1, 9_999);
    }

    @Override
    String textOperand(String column) {
        return column + " COLLATE \"binary\"";
    }

    @Override
    Optional<String> startsWith(String column) {
        return Optional.of("starts_with(" + textOperand(column) + ", ?)");
    }

    @Override
    Optional<String> limitClause() {
        return Optional.of("LIMIT ?");
    }

    @Override
    void bind(PreparedStatement statement, int index, Object value) throws SQLException {
        if (Literals.isTemporal(value)) {
            statement.setString(index, Literals.text(value, "+00", " (BC)"));
        } else {
            super.bind(statement, index, value);
        }
    }
}
