package sunda.maxcompute;

import com.aliyun.odps.table.utils.SchemaUtils;
import com.aliyun.odps.type.ArrayTypeInfo;
import com.aliyun.odps.type.DecimalTypeInfo;
import com.aliyun.odps.type.MapTypeInfo;
import com.aliyun.odps.type.StructTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import sunda.spi.Field;
import sunda.spi.TimeUnit;
import sunda.spi.Type;

/** MaxCompute's types as the host's. Each has the layout of the Arrow type that the Storage API sends for it. */
final class ColumnTypes {
    private static final String ZONE = "UTC";

    private ColumnTypes() {}

    static Type of(TypeInfo info) {
        Type type = switch (info.getOdpsType()) {
            case BOOLEAN -> Type.BOOLEAN;
            case TINYINT -> Type.INT8;
            case SMALLINT -> Type.INT16;
            case INT -> Type.INT32;
            case BIGINT -> Type.INT64;
            case FLOAT -> Type.FLOAT32;
            case DOUBLE -> Type.FLOAT64;
            case DECIMAL -> decimal((DecimalTypeInfo) info);
            case STRING, VARCHAR, CHAR, JSON -> Type.STRING;
            case BINARY -> Type.BINARY;
            case DATE -> Type.DATE;
            case DATETIME -> Type.timestamp(TimeUnit.MILLISECOND, ZONE);
            case TIMESTAMP -> Type.timestamp(TimeUnit.NANOSECOND, ZONE);
            case TIMESTAMP_NTZ -> Type.timestamp(TimeUnit.NANOSECOND);
            case ARRAY -> Type.list(of(children(info).get(0)));
            case MAP -> Type.map(of(children(info).get(0)), of(children(info).get(1)));
            case STRUCT -> struct((StructTypeInfo) info);
            default -> Type.unsupported(info.getTypeName());
        };
        boolean whole = type.children().stream().allMatch(child -> child.type().kind() != Type.Kind.UNSUPPORTED);
        return whole ? type : Type.unsupported(info.getTypeName());
    }

    /** In the order of {@link Type#children}. */
    static List<TypeInfo> children(TypeInfo info) {
        if (info instanceof ArrayTypeInfo array) {
            return List.of(array.getElementTypeInfo());
        } else if (info instanceof MapTypeInfo map) {
            return List.of(map.getKeyTypeInfo(), map.getValueTypeInfo());
        }
        return info instanceof StructTypeInfo struct ? struct.getFieldTypeInfos() : List.of();
    }

    /** In the order of {@link Type#children}: Arrow puts a struct between a map and its keys and values. */
    static List<FieldVector> children(FieldVector vector) {
        return (vector instanceof MapVector map ? map.getDataVector() : vector).getChildrenFromFields();
    }

    /** Equality, but for the zone that instants are shown in and whether members may be null. */
    static boolean holdSameValues(Type one, Type other) {
        return one.kind() == other.kind()
                && one.precision() == other.precision()
                && one.scale() == other.scale()
                && one.unit() == other.unit()
                && names(one).equals(names(other))
                && IntStream.range(0, one.children().size())
                        .allMatch(i -> holdSameValues(
                                one.children().get(i).type(),
                                other.children().get(i).type()));
    }

    /** Whether a vector's buffers mean the same in a column of this type. */
    static boolean describes(Type type, FieldVector vector) {
        ArrowType arrow = vector.getField().getType();
        boolean same = switch (vector.getMinorType()) {
            case BIT -> type.equals(Type.BOOLEAN);
            case TINYINT -> type.equals(Type.INT8);
            case SMALLINT -> type.equals(Type.INT16);
            case INT -> type.equals(Type.INT32);
            case BIGINT -> type.equals(Type.INT64);
            case FLOAT4 -> type.equals(Type.FLOAT32);
            case FLOAT8 -> type.equals(Type.FLOAT64);
            // The host checks each value against the precision.
            case DECIMAL ->
                type.kind() == Type.Kind.DECIMAL128 && type.scale() == ((ArrowType.Decimal) arrow).getScale();
            case VARCHAR -> type.equals(Type.STRING);
            case VARBINARY -> type.equals(Type.BINARY);
            case DATEDAY -> type.equals(Type.DATE);
            case DATEMILLI, TIMESTAMPMILLI, TIMESTAMPMILLITZ -> isTimestamp(type, TimeUnit.MILLISECOND);
            case TIMESTAMPNANO, TIMESTAMPNANOTZ -> isTimestamp(type, TimeUnit.NANOSECOND);
            case LIST -> type.kind() == Type.Kind.LIST;
            case MAP -> type.kind() == Type.Kind.MAP;
            case STRUCT -> type.kind() == Type.Kind.STRUCT;
            default -> false;
        };
        List<FieldVector> children = children(vector);
        return same
                && vector.getField().getDictionary() == null
                && children.size() == type.children().size()
                && IntStream.range(0, children.size())
                        .allMatch(i -> describes(type.children().get(i).type(), children.get(i)));
    }

    private static boolean isTimestamp(Type type, TimeUnit unit) {
        return type.kind() != Type.Kind.TIME && type.unit() == unit;
    }

    private static List<String> names(Type type) {
        return type.children().stream().map(Field::name).toList();
    }

    private static Type decimal(DecimalTypeInfo info) {
        // The DECIMAL of MaxCompute 1.0 has 54 digits, and is sent with 38.
        if (info.getPrecision() == SchemaUtils.DECIMAL_DEFAULT_PRECISION
                && info.getScale() == SchemaUtils.DECIMAL_DEFAULT_SCALE) {
            return Type.decimal(SchemaUtils.ARROW_DECIMAL_DEFAULT_PRECISION, info.getScale());
        }
        return info.getPrecision() > 38
                ? Type.unsupported(info.getTypeName())
                : Type.decimal(info.getPrecision(), info.getScale());
    }

    private static Type struct(StructTypeInfo info) {
        return Type.struct(IntStream.range(0, info.getFieldCount())
                .mapToObj(i -> new Field(
                        info.getFieldNames().get(i).toLowerCase(Locale.ROOT),
                        of(info.getFieldTypeInfos().get(i))))
                .toList());
    }
}
