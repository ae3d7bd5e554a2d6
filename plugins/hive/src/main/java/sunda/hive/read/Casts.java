package sunda.hive.read;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.common.type.TimestampTZUtil;
import org.apache.hadoop.hive.serde2.lazy.LazyLong;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.Type;

/** Turns a stored value into one of the table's type, where Hive allows a column to change so. */
final class Casts {
    private Casts() {}

    /** Null when the text is no value of the type. */
    static Object fromText(String text, Type type) {
        try {
            return switch (type.kind()) {
                case STRING -> text;
                case BINARY -> text.getBytes(StandardCharsets.UTF_8);
                case BOOLEAN ->
                    PrimitiveObjectInspectorUtils.getBoolean(
                            text, PrimitiveObjectInspectorFactory.javaStringObjectInspector);
                case INT8, INT16, INT32, INT64 -> {
                    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
                    yield narrow(LazyLong.parseLong(bytes, 0, bytes.length, 10, true), type);
                }
                case FLOAT32 -> Float.valueOf(text);
                case FLOAT64 -> Double.valueOf(text);
                case DECIMAL128 -> {
                    HiveDecimal decimal = HiveDecimal.create(text);
                    yield decimal == null ? null : fit(decimal.bigDecimalValue(), type);
                }
                case DATE -> LocalDate.ofEpochDay(Date.valueOf(text).toEpochDay());
                case TIMESTAMP -> {
                    Timestamp parsed = PrimitiveObjectInspectorUtils.getTimestampFromString(text);
                    yield parsed == null ? null : dateTime(parsed);
                }
                case TIMESTAMP_TZ ->
                    TimestampTZUtil.parse(text, ZoneOffset.UTC)
                            .getZonedDateTime()
                            .toInstant();
                default ->
                    throw new PluginException(
                            ErrorKind.UNSUPPORTED, "text cannot be read as " + type + "; leave the column out");
            };
        } catch (IllegalArgumentException | DateTimeException noValue) {
            return null;
        }
    }

    static LocalDateTime dateTime(Timestamp value) {
        return LocalDateTime.ofEpochSecond(value.toEpochSecond(), value.getNanos(), ZoneOffset.UTC);
    }

    private static Object narrow(long value, Type type) {
        return switch (type.kind()) {
            case INT8 -> value == (byte) value ? Byte.valueOf((byte) value) : null;
            case INT16 -> value == (short) value ? Short.valueOf((short) value) : null;
            case INT32 -> value == (int) value ? Integer.valueOf((int) value) : null;
            default -> Long.valueOf(value);
        };
    }

    /** Hive rounds to the scale, and has NULL for what passes the precision. */
    private static BigDecimal fit(BigDecimal value, Type type) {
        BigDecimal rounded = value.setScale(type.scale(), RoundingMode.HALF_UP);
        return rounded.precision() > type.precision() ? null : rounded;
    }
}
