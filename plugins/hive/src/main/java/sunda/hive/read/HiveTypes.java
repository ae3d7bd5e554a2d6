package sunda.hive.read;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import sunda.spi.ErrorKind;
import sunda.spi.Field;
import sunda.spi.PluginException;
import sunda.spi.TimeUnit;
import sunda.spi.Type;

/** Translates between Hive's types and the SPI's. */
public final class HiveTypes {
    private HiveTypes() {}

    static Field toField(FieldSchema column) {
        return toField(column, TimeUnit.MICROSECOND);
    }

    /** A type that cannot be read becomes {@link Type#unsupported}. A scanner fills timestamps of any unit. */
    public static Field toField(FieldSchema column, TimeUnit unit) {
        try {
            return new Field(column.getName(), toType(parse(column.getType()), unit));
        } catch (RuntimeException unreadable) {
            return new Field(column.getName(), Type.unsupported(String.valueOf(column.getType())));
        }
    }

    /** The Hive column for a declared one. */
    public static FieldSchema toSchema(Field field) {
        return new FieldSchema(field.name(), spell(field.type(), field.name()), null);
    }

    /** Hive's parser recurses, so the depth is checked first. */
    static TypeInfo parse(String type) {
        int depth = 0;
        for (char c : type.toCharArray()) {
            depth += c == '<' ? 1 : c == '>' ? -1 : 0;
            if (depth > 2 * Type.MAX_DEPTH) {
                throw new PluginException(
                        ErrorKind.UNSUPPORTED,
                        "a type is nested more than " + Type.MAX_DEPTH + " levels deep; flatten it");
            }
        }
        return TypeInfoUtils.getTypeInfoFromTypeString(type);
    }

    static Type toType(TypeInfo type, TimeUnit unit) {
        if (type instanceof ListTypeInfo list) {
            return Type.list(toType(list.getListElementTypeInfo(), unit));
        } else if (type instanceof MapTypeInfo map) {
            return Type.map(toType(map.getMapKeyTypeInfo(), unit), toType(map.getMapValueTypeInfo(), unit));
        } else if (type instanceof StructTypeInfo struct) {
            List<String> names = struct.getAllStructFieldNames();
            return Type.struct(IntStream.range(0, names.size())
                    .mapToObj(i -> new Field(
                            names.get(i),
                            toType(struct.getAllStructFieldTypeInfos().get(i), unit)))
                    .toList());
        } else if (type instanceof DecimalTypeInfo decimal) {
            return Type.decimal(decimal.precision(), decimal.scale());
        } else if (type instanceof PrimitiveTypeInfo primitive) {
            return switch (primitive.getPrimitiveCategory()) {
                case VOID -> Type.NULL;
                case BOOLEAN -> Type.BOOLEAN;
                case BYTE -> Type.INT8;
                case SHORT -> Type.INT16;
                case INT -> Type.INT32;
                case LONG -> Type.INT64;
                case FLOAT -> Type.FLOAT32;
                case DOUBLE -> Type.FLOAT64;
                case STRING, VARCHAR, CHAR -> Type.STRING;
                case BINARY -> Type.BINARY;
                case DATE -> Type.DATE;
                case TIMESTAMP -> Type.timestamp(unit);
                case TIMESTAMPLOCALTZ -> Type.timestamp(unit, "UTC");
                default -> throw unreadable(type);
            };
        }
        throw unreadable(type);
    }

    private static PluginException unreadable(TypeInfo type) {
        return new PluginException(
                ErrorKind.UNSUPPORTED, "the Hive type " + type + " cannot be read; leave the column out");
    }

    private static String spell(Type type, String column) {
        List<Field> children = type.children();
        return switch (type.kind()) {
            case NULL -> "void";
            case BOOLEAN, INT8, INT16, INT32, INT64, FLOAT32, FLOAT64, STRING, DATE ->
                type.toString().toLowerCase(Locale.ROOT);
            case DECIMAL128 -> {
                if (type.scale() < 0) {
                    throw undeclarable(type, column);
                }
                yield "decimal(" + type.precision() + "," + type.scale() + ")";
            }
            case BINARY -> "binary";
            case TIMESTAMP -> "timestamp";
            case TIMESTAMP_TZ -> "timestamp with local time zone";
            case LIST -> "array<" + spell(children.get(0).type(), column) + ">";
            case MAP ->
                "map<" + spell(children.get(0).type(), column) + ","
                        + spell(children.get(1).type(), column) + ">";
            case STRUCT ->
                children.stream()
                        .map(member -> memberName(member, column) + ":" + spell(member.type(), column))
                        .collect(Collectors.joining(",", "struct<", ">"));
            default -> throw undeclarable(type, column);
        };
    }

    private static String memberName(Field member, String column) {
        if (!member.name().matches("[\\p{L}\\p{Nd}_.$ ]+")) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED,
                    "column '" + column + "' has a member named '" + member.name()
                            + "', which Hive cannot spell; use letters, digits and underscores");
        }
        return member.name();
    }

    private static PluginException undeclarable(Type type, String column) {
        return new PluginException(
                ErrorKind.UNSUPPORTED,
                "column '" + column + "' holds " + type + ", which Hive does not have; declare another type");
    }
}
