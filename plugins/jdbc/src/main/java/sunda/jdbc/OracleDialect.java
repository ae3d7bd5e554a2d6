package sunda.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import sunda.spi.TimeUnit;
import sunda.spi.Type;

/** Oracle Database. Experimental. */
final class OracleDialect extends Dialect {
    /** The driver sets aside each column's greatest width for every row of a fetch. */
    private static final int MAX_FETCH_ROWS = 512;

    @Override
    void stream(PreparedStatement statement, int fetchRows) throws SQLException {
        statement.setFetchSize(Math.min(fetchRows, MAX_FETCH_ROWS));
    }

    @Override
    boolean drainsOnClose() {
        return false;
    }

    @Override
    Mapping mapping(SourceType type) {
        return switch (type.name()) {
            // It has a time of day.
            case "DATE" -> new Mapping(Type.timestamp(TimeUnit.SECOND), CellReaders::readDateTime);
            case "TIMESTAMP WITH TIME ZONE", "TIMESTAMP WITH LOCAL TIME ZONE" ->
                new Mapping(Type.timestamp(timeUnit(type.scale()), "UTC"), CellReaders::readInstant);
            case "BINARY_FLOAT" -> new Mapping(Type.FLOAT32, CellReaders::readFloat);
            case "BINARY_DOUBLE" -> new Mapping(Type.FLOAT64, CellReaders::readDouble);
            case "ROWID", "UROWID" -> StandardTypes.STRING;
            case "SYS.XMLTYPE", "XMLTYPE" -> Mapping.unsupported(type);
            default -> super.mapping(type);
        };
    }

    /** The empty string is null, so no text is compared, and dates before 1582 are Julian. */
    @Override
    Comparability comparability(SourceType type) {
        if (type.name().startsWith("LONG") || type.name().endsWith("LOB")) {
            return Comparability.NONE;
        }
        return switch (mapping(type).type().kind()) {
            case TIMESTAMP, TIMESTAMP_TZ -> Comparability.NULLS;
            default -> super.comparability(type);
        };
    }
}
