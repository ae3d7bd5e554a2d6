package sunda.trino;

import io.trino.spi.type.ArrayType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.StandardTypes;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import sunda.spi.Field;
import sunda.spi.TimeUnit;
import sunda.spi.Type;

/** The Arrow type of each Trino type. */
final class ColumnTypes {
    /** Types that Arrow lacks, and that lose nothing as the text that Trino's clients show. */
    private static final Set<String> AS_TEXT = Set.of(
            StandardTypes.UUID,
            StandardTypes.IPADDRESS,
            StandardTypes.TIME_WITH_TIME_ZONE,
            StandardTypes.INTERVAL_DAY_TO_SECOND,
            StandardTypes.INTERVAL_YEAR_TO_MONTH);

    private ColumnTypes() {}

    static Type of(io.trino.spi.type.Type type) {
        if (type instanceof DecimalType decimal) {
            return Type.decimal(decimal.getPrecision(), decimal.getScale());
        } else if (type instanceof TimeType time) {
            return Type.time(unit(time.getPrecision()));
        } else if (type instanceof TimestampType timestamp) {
            return Type.timestamp(unit(timestamp.getPrecision()));
        } else if (type instanceof TimestampWithTimeZoneType timestamp) {
            return Type.timestamp(unit(timestamp.getPrecision()), "UTC");
        } else if (type instanceof ArrayType || type instanceof MapType || type instanceof RowType) {
            return nested(type);
        }
        return switch (type.getBaseName()) {
            case StandardTypes.BOOLEAN -> Type.BOOLEAN;
            case StandardTypes.TINYINT -> Type.INT8;
            case StandardTypes.SMALLINT -> Type.INT16;
            case StandardTypes.INTEGER -> Type.INT32;
            case StandardTypes.BIGINT -> Type.INT64;
            case StandardTypes.REAL -> Type.FLOAT32;
            case StandardTypes.DOUBLE -> Type.FLOAT64;
            case StandardTypes.DATE -> Type.DATE;
            case StandardTypes.VARCHAR, StandardTypes.CHAR, StandardTypes.JSON -> Type.STRING;
            case StandardTypes.VARBINARY -> Type.BINARY;
            default -> AS_TEXT.contains(type.getBaseName()) ? Type.STRING : Type.unsupported(type.getDisplayName());
        };
    }

    private static TimeUnit unit(int precision) {
        return precision <= 6 ? TimeUnit.MICROSECOND : TimeUnit.NANOSECOND;
    }

    private static Type nested(io.trino.spi.type.Type type) {
        List<Type> children =
                type.getTypeParameters().stream().map(ColumnTypes::of).toList();
        if (children.stream().anyMatch(child -> child.kind() == Type.Kind.UNSUPPORTED)) {
            return Type.unsupported(type.getDisplayName());
        } else if (type instanceof RowType row) {
            return Type.struct(IntStream.range(0, children.size())
                    .mapToObj(i -> new Field(row.getFields().get(i).getName().orElse("field" + i), children.get(i)))
                    .toList());
        }
        return type instanceof MapType ? Type.map(children.get(0), children.get(1)) : Type.list(children.get(0));
    }
}
