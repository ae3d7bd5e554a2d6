package sunda.spi.internal;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sunda.spi.ColumnReader;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.Type;

/** Values as plain Java objects, in the classes that {@link Type.Kind} names. */
final class BoxedValues {
    private BoxedValues() {}

    static Object read(ColumnReader column, int row) {
        if (column.isNull(row)) {
            return null;
        }
        return switch (column.type().kind()) {
            case NULL, UNSUPPORTED -> null;
            case BOOLEAN -> column.getBoolean(row);
            case INT8 -> (byte) column.getLong(row);
            case INT16, UINT8 -> (short) column.getLong(row);
            case INT32, UINT16 -> (int) column.getLong(row);
            case INT64, UINT32 -> column.getLong(row);
            case UINT64 -> column.getDecimal(row).toBigInteger();
            case FLOAT32 -> column.getFloat(row);
            case FLOAT64 -> column.getDouble(row);
            case DECIMAL128, DECIMAL256 -> column.getDecimal(row);
            case DATE -> column.getDate(row);
            case TIME -> column.getTime(row);
            case TIMESTAMP -> column.getDateTime(row);
            case TIMESTAMP_TZ -> column.getInstant(row);
            case STRING -> column.getString(row);
            case BINARY -> column.getBytes(row);
            case LIST -> readList(column, row);
            case MAP -> readMap(column, row);
            case STRUCT -> readStruct(column, row);
        };
    }

    private static List<Object> readList(ColumnReader column, int row) {
        int start = column.getStart(row);
        int length = column.getLength(row);
        List<Object> elements = new ArrayList<>(length);
        for (int i = start; i < start + length; i++) {
            elements.add(read(column.child(0), i));
        }
        return elements;
    }

    private static Map<Object, Object> readMap(ColumnReader column, int row) {
        int start = column.getStart(row);
        int length = column.getLength(row);
        Map<Object, Object> entries = new LinkedHashMap<>();
        for (int i = start; i < start + length; i++) {
            entries.put(read(column.child(0), i), read(column.child(1), i));
        }
        if (entries.size() != length) {
            throw new PluginException(
                    ErrorKind.INVALID_VALUE, "a map has one key twice, which a Java map cannot hold; remove one");
        }
        return entries;
    }

    private static List<Object> readStruct(ColumnReader column, int row) {
        int count = column.type().children().size();
        List<Object> members = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            members.add(read(column.child(i), row));
        }
        return members;
    }

    static void append(NativeColumnWriter column, Object value) {
        if (value == null) {
            column.appendNull();
        } else if (!tryAppend(column, value)) {
            throw column.invalid("a " + value.getClass().getTypeName() + " is not a value of type " + column.type());
        }
    }

    private static boolean tryAppend(NativeColumnWriter column, Object value) {
        Type.Kind kind = column.type().kind();
        boolean integer = Layout.isInteger(column.type());
        boolean exactNumber = integer || kind == Type.Kind.DECIMAL128 || kind == Type.Kind.DECIMAL256;
        if (value instanceof String text && kind == Type.Kind.STRING) {
            column.appendString(text);
        } else if (integer
                && (value instanceof Long
                        || value instanceof Integer
                        || value instanceof Short
                        || value instanceof Byte)) {
            column.appendLong(((Number) value).longValue());
        } else if (value instanceof Boolean flag && kind == Type.Kind.BOOLEAN) {
            column.appendBoolean(flag);
        } else if (value instanceof Double number && kind == Type.Kind.FLOAT64) {
            column.appendDouble(number);
        } else if (value instanceof Float number && kind == Type.Kind.FLOAT32) {
            column.appendFloat(number);
        } else if (value instanceof BigDecimal number && exactNumber) {
            column.appendDecimal(number);
        } else if (value instanceof BigInteger number && exactNumber) {
            column.appendDecimal(new BigDecimal(number));
        } else if (value instanceof LocalDate date && kind == Type.Kind.DATE) {
            column.appendDate(date);
        } else if (value instanceof LocalTime time && kind == Type.Kind.TIME) {
            column.appendTime(time);
        } else if (value instanceof LocalDateTime time && kind == Type.Kind.TIMESTAMP) {
            column.appendDateTime(time);
        } else if (value instanceof Instant time && kind == Type.Kind.TIMESTAMP_TZ) {
            column.appendInstant(time);
        } else if (value instanceof byte[] bytes && kind == Type.Kind.BINARY) {
            column.appendBytes(bytes, 0, bytes.length);
        } else {
            return tryAppendNested(column, value);
        }
        return true;
    }

    private static boolean tryAppendNested(NativeColumnWriter column, Object value) {
        Type type = column.type();
        if (value instanceof List<?> elements && type.kind() == Type.Kind.LIST) {
            for (Object element : elements) {
                append(column.child(0), element);
            }
        } else if (value instanceof Map<?, ?> entries && type.kind() == Type.Kind.MAP) {
            for (Map.Entry<?, ?> entry : entries.entrySet()) {
                append(column.child(0), entry.getKey());
                append(column.child(1), entry.getValue());
            }
        } else if (value instanceof List<?> members && type.kind() == Type.Kind.STRUCT) {
            if (members.size() != type.children().size()) {
                throw column.invalid("a list of " + members.size() + " members is not a value of type " + type);
            }
            for (int i = 0; i < members.size(); i++) {
                append(column.child(i), members.get(i));
            }
        } else {
            return false;
        }
        column.endValue();
        return true;
    }
}
