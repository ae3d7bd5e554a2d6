package sunda.jdbc;

import java.sql.DatabaseMetaData;
import sunda.spi.TimeUnit;
import sunda.spi.Type;

/** SQL Server, through Microsoft's driver. Experimental. */
final class SqlServerDialect extends Dialect {
    @Override
    Mapping mapping(SourceType type) {
        return switch (type.name()) {
            case "BIT" -> new Mapping(Type.BOOLEAN, CellReaders::readBoolean);
            // It runs from 0 to 255.
            case "TINYINT" -> new Mapping(Type.INT16, CellReaders::readLong);
            case "DATETIMEOFFSET" ->
                new Mapping(Type.timestamp(timeUnit(type.scale()), "UTC"), CellReaders::readInstant);
            case "XML" -> StandardTypes.STRING;
            case "SQL_VARIANT", "GEOMETRY", "GEOGRAPHY", "HIERARCHYID" -> Mapping.unsupported(type);
            default -> super.mapping(type);
        };
    }

    @Override
    TimeUnit timeUnit(int digits) {
        return StandardTypes.unitOf(digits);
    }

    /** Text ignores trailing spaces under every collation, and DATETIME counts in 300ths of a second. */
    @Override
    Comparability comparability(SourceType type) {
        return switch (mapping(type).type().kind()) {
            case BOOLEAN -> Comparability.EQUALITY;
            case DATE, TIME, TIMESTAMP, TIMESTAMP_TZ -> Comparability.NULLS;
            default -> super.comparability(type);
        };
    }

    /** Brackets work whatever QUOTED_IDENTIFIER says. */
    @Override
    String quote(DatabaseMetaData metadata, String name) {
        return "[" + name.replace("]", "]]") + "]";
    }
}
