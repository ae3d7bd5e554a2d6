package sunda.iceberg;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ByteBuffers;
import sunda.spi.ColumnWriter;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Appends a value in either of Iceberg's forms: data files give java.time objects, and metadata gives plain numbers. */
interface ValueWriter {
    void appendPresent(ColumnWriter column, Object value);

    default void append(ColumnWriter column, Object value) {
        if (value == null) {
            column.appendNull();
        } else {
            appendPresent(column, value);
        }
    }

    static ValueWriter of(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN -> (column, value) -> column.appendBoolean((Boolean) value);
            case INTEGER, LONG -> (column, value) -> column.appendLong(((Number) value).longValue());
            case FLOAT -> (column, value) -> column.appendFloat((Float) value);
            case DOUBLE -> (column, value) -> column.appendDouble(((Number) value).doubleValue());
            case DECIMAL -> (column, value) -> column.appendDecimal((BigDecimal) value);
            case DATE, TIME, TIMESTAMP, TIMESTAMP_NANO -> ValueWriter::appendTemporal;
            case STRING, UUID -> (column, value) -> column.appendString(value.toString());
            case FIXED, BINARY -> ValueWriter::appendBinary;
            case LIST -> list(of(type.asListType().elementType()));
            case MAP -> map(of(type.asMapType().keyType()), of(type.asMapType().valueType()));
            case STRUCT ->
                struct(type.asStructType().fields().stream()
                        .map(member -> of(member.type()))
                        .toList());
            case UNKNOWN -> (column, value) -> column.appendNull();
            default -> throw new PluginException(ErrorKind.UNSUPPORTED, "the type " + type + " cannot be read");
        };
    }

    /** A file may mark a timestamp's zone unlike the table, as INT96 does. Its count from 1970 is what holds. */
    private static void appendTemporal(ColumnWriter column, Object value) {
        if (value instanceof Number ticks) {
            column.appendLong(ticks.longValue());
        } else if (value instanceof LocalDate date) {
            column.appendDate(date);
        } else if (value instanceof LocalTime time) {
            column.appendTime(time);
        } else if (column.type().zone() != null) {
            column.appendInstant(
                    value instanceof LocalDateTime utc
                            ? utc.toInstant(ZoneOffset.UTC)
                            : ((OffsetDateTime) value).toInstant());
        } else {
            column.appendDateTime(
                    value instanceof OffsetDateTime instant
                            ? instant.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime()
                            : (LocalDateTime) value);
        }
    }

    private static void appendBinary(ColumnWriter column, Object value) {
        byte[] bytes = value instanceof ByteBuffer buffer ? ByteBuffers.toByteArray(buffer) : (byte[]) value;
        column.appendBytes(bytes, 0, bytes.length);
    }

    private static ValueWriter list(ValueWriter elements) {
        return (column, value) -> {
            for (Object element : (Iterable<?>) value) {
                elements.append(column.child(0), element);
            }
            column.endValue();
        };
    }

    private static ValueWriter map(ValueWriter keys, ValueWriter values) {
        return (column, value) -> {
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                keys.append(column.child(0), entry.getKey());
                values.append(column.child(1), entry.getValue());
            }
            column.endValue();
        };
    }

    private static ValueWriter struct(List<ValueWriter> members) {
        return (column, value) -> {
            for (int i = 0; i < members.size(); i++) {
                members.get(i).append(column.child(i), ((StructLike) value).get(i, Object.class));
            }
            column.endValue();
        };
    }
}
