package sunda.conformance.oracle;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import sunda.conformance.Column;
import sunda.spi.Field;
import sunda.spi.TimeUnit;
import sunda.spi.Type;

/** Values to and from Hive. Dates and times cross as text, because each release has its own classes for them. */
final class HiveValues {
    private HiveValues() {}

    static TypeInfo typeInfo(Type type) {
        return TypeInfoUtils.getTypeInfoFromTypeString(type.toString()
                .toLowerCase(Locale.ROOT)
                .replace("timestamp(6)", "timestamp")
                .replace("varbinary", "binary")
                .replace("null", "void"));
    }

    static ObjectInspector inspector(Column column) {
        ObjectInspector inspector = writableInspector(column.type());
        return column.literal()
                ? ObjectInspectorUtils.getConstantObjectInspector(inspector, writable(column.type(), column.get(0)))
                : inspector;
    }

    static Object writable(Type type, Object value) {
        return convert(type, value, ObjectInspectorCopyOption.WRITABLE);
    }

    static Object javaObject(Type type, Object value) {
        return convert(type, value, ObjectInspectorCopyOption.JAVA);
    }

    private static Object convert(Type type, Object value, ObjectInspectorCopyOption form) {
        if (value == null) {
            return null;
        }
        List<Type> children = type.children().stream().map(Field::type).toList();
        if (value instanceof List<?> list) {
            List<Object> items = new ArrayList<>();
            for (Object item : list) {
                items.add(convert(children.get(type.kind() == Type.Kind.LIST ? 0 : items.size()), item, form));
            }
            return items;
        }
        if (value instanceof Map<?, ?> map) {
            Map<Object, Object> entries = new LinkedHashMap<>();
            map.forEach((key, item) ->
                    entries.put(convert(children.get(0), key, form), convert(children.get(1), item, form)));
            return entries;
        }
        PrimitiveObjectInspector inspector =
                (PrimitiveObjectInspector) TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(typeInfo(type));
        Object plain = switch (type.kind()) {
            case DECIMAL128 -> HiveDecimal.create((BigDecimal) value);
            case DATE -> parse(inspector, value.toString());
            case TIMESTAMP ->
                parse(
                        inspector,
                        DateTimeFormatter.ISO_LOCAL_DATE_TIME
                                .format((LocalDateTime) value)
                                .replace('T', ' '));
            default -> value;
        };
        return ObjectInspectorUtils.copyToStandardObject(plain, inspector, form);
    }

    static Object read(ObjectInspector inspector, Object value) {
        if (value == null) {
            return null;
        }
        if (inspector instanceof ListObjectInspector list) {
            return list.getList(value).stream()
                    .map(element -> read(list.getListElementObjectInspector(), element))
                    .toList();
        }
        if (inspector instanceof MapObjectInspector map) {
            Map<Object, Object> entries = new LinkedHashMap<>();
            map.getMap(value)
                    .forEach((key, item) -> entries.put(
                            read(map.getMapKeyObjectInspector(), key), read(map.getMapValueObjectInspector(), item)));
            return entries;
        }
        if (inspector instanceof StructObjectInspector struct) {
            return struct.getAllStructFieldRefs().stream()
                    .map(field -> read(field.getFieldObjectInspector(), struct.getStructFieldData(value, field)))
                    .toList();
        }
        PrimitiveObjectInspector primitive = (PrimitiveObjectInspector) inspector;
        Object plain = primitive.getPrimitiveJavaObject(value);
        if (plain == null) {
            return null;
        }
        return switch (type(inspector).kind()) {
            case STRING -> plain.toString();
            case DECIMAL128 -> new BigDecimal(plain.toString()).setScale(primitive.scale());
            case DATE -> LocalDate.parse(plain.toString());
            case TIMESTAMP ->
                LocalDateTime.parse(PrimitiveObjectInspectorUtils.getString(value, primitive)
                        .replace(' ', 'T'));
            default -> plain;
        };
    }

    static Type type(ObjectInspector inspector) {
        if (inspector instanceof ListObjectInspector list) {
            return Type.list(type(list.getListElementObjectInspector()));
        }
        if (inspector instanceof MapObjectInspector map) {
            return Type.map(type(map.getMapKeyObjectInspector()), type(map.getMapValueObjectInspector()));
        }
        if (inspector instanceof StructObjectInspector struct) {
            return Type.struct(struct.getAllStructFieldRefs().stream()
                    .map(field -> new Field(field.getFieldName(), type(field.getFieldObjectInspector())))
                    .toList());
        }
        PrimitiveObjectInspector primitive = (PrimitiveObjectInspector) inspector;
        return switch (primitive.getPrimitiveCategory()) {
            case VOID -> Type.NULL;
            case BOOLEAN -> Type.BOOLEAN;
            case BYTE -> Type.INT8;
            case SHORT -> Type.INT16;
            case INT -> Type.INT32;
            case LONG -> Type.INT64;
            case FLOAT -> Type.FLOAT32;
            case DOUBLE -> Type.FLOAT64;
            case DECIMAL -> Type.decimal(primitive.precision(), primitive.scale());
            case STRING, CHAR, VARCHAR -> Type.STRING;
            case BINARY -> Type.BINARY;
            case DATE -> Type.DATE;
            case TIMESTAMP -> Type.timestamp(TimeUnit.MICROSECOND);
            default -> Type.unsupported(primitive.getTypeName());
        };
    }

    private static Object parse(PrimitiveObjectInspector inspector, String text) {
        try {
            return inspector
                    .getJavaPrimitiveClass()
                    .getMethod("valueOf", String.class)
                    .invoke(null, text);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(text, e);
        }
    }

    private static ObjectInspector writableInspector(Type type) {
        return TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(typeInfo(type));
    }
}
