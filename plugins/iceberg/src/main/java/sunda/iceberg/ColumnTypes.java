package sunda.iceberg;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import sunda.spi.ErrorKind;
import sunda.spi.Field;
import sunda.spi.PluginException;
import sunda.spi.TimeUnit;
import sunda.spi.Type;

/** Iceberg's types as the host's. */
final class ColumnTypes {
    private ColumnTypes() {}

    static List<Field> fields(List<NestedField> columns) {
        return columns.stream()
                .map(column -> new Field(column.name(), columnType(column), column.isOptional()))
                .toList();
    }

    /** The columns that the host asks for, in its order. */
    static List<NestedField> select(Schema schema, List<Field> wanted) {
        List<NestedField> columns = new ArrayList<>();
        for (Field field : wanted) {
            NestedField column = schema.asStruct().field(field.name());
            if (column == null) {
                throw new PluginException(ErrorKind.NOT_FOUND, "the table has no column '" + field.name() + "'");
            }
            if (!isReadable(column)) {
                throw new PluginException(
                        ErrorKind.UNSUPPORTED,
                        "column '" + column.name() + "' has the type " + column.type()
                                + ", which cannot be read; select" + " the other columns");
            }
            columns.add(column);
        }
        return columns;
    }

    /** For a scanner without a plan, whose host may leave the choice to it. */
    static List<NestedField> select(Schema schema, Optional<List<Field>> wanted) {
        return select(schema, wanted.orElseGet(() -> fields(schema.columns())));
    }

    private static boolean isReadable(NestedField column) {
        return columnType(column).kind() != Type.Kind.UNSUPPORTED;
    }

    private static Type columnType(NestedField column) {
        try {
            return type(column.type());
        } catch (PluginException e) {
            return Type.unsupported(column.type().toString());
        }
    }

    private static Type type(org.apache.iceberg.types.Type type) {
        return switch (type.typeId()) {
            case UNKNOWN -> Type.NULL;
            case BOOLEAN -> Type.BOOLEAN;
            case INTEGER -> Type.INT32;
            case LONG -> Type.INT64;
            case FLOAT -> Type.FLOAT32;
            case DOUBLE -> Type.FLOAT64;
            case DECIMAL -> Type.decimal(((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
            case DATE -> Type.DATE;
            case TIME -> Type.time(TimeUnit.MICROSECOND);
            case TIMESTAMP -> timestamp(TimeUnit.MICROSECOND, ((Types.TimestampType) type).shouldAdjustToUTC());
            case TIMESTAMP_NANO -> timestamp(TimeUnit.NANOSECOND, ((Types.TimestampNanoType) type).shouldAdjustToUTC());
            case STRING, UUID -> Type.STRING;
            case FIXED, BINARY -> Type.BINARY;
            case LIST -> Type.list(type(type.asListType().elementType()));
            case MAP ->
                Type.map(type(type.asMapType().keyType()), type(type.asMapType().valueType()));
            // Iceberg's metadata tables leave some required members null.
            case STRUCT ->
                Type.struct(type.asStructType().fields().stream()
                        .map(member -> new Field(member.name(), type(member.type())))
                        .toList());
            default -> throw new PluginException(ErrorKind.UNSUPPORTED, type + " has no Arrow form");
        };
    }

    private static Type timestamp(TimeUnit unit, boolean instant) {
        return instant ? Type.timestamp(unit, "UTC") : Type.timestamp(unit);
    }
}
