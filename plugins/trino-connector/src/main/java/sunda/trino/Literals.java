package sunda.trino;

import io.airlift.slice.Slices;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Optional;

/** The values of filters, in the classes that Trino holds them in. */
final class Literals {
    /** Outside these years, sources disagree on the calendar or refuse the value. */
    private static final Instant EARLIEST = Instant.parse("1583-01-01T00:00:00Z");

    private static final Instant LATEST = Instant.parse("9999-12-31T00:00:00Z");

    private Literals() {}

    /** Whether Trino orders a type's values as Sunda orders what they become. CHAR ignores padding, for one. */
    static boolean comparesAlike(Type type) {
        return switch (ColumnTypes.of(type).kind()) {
            case STRING -> type instanceof VarcharType;
            case LIST, MAP, STRUCT, UNSUPPORTED -> false;
            default -> true;
        };
    }

    /** Empty when the value is not exactly one of the type's, since connectors may round or refuse such a one. */
    static Optional<Object> of(Type type, Object value) {
        return Optional.ofNullable(convert(type, value));
    }

    private static Object convert(Type type, Object value) {
        if (type instanceof VarcharType varchar && value instanceof String text) {
            boolean fits =
                    text.codePointCount(0, text.length()) <= varchar.getLength().orElse(Integer.MAX_VALUE);
            // PostgreSQL fails on a NUL, where the answer is that no row has one.
            return fits && text.indexOf(0) < 0 ? Slices.utf8Slice(text) : null;
        } else if (type instanceof DecimalType decimal && value instanceof BigDecimal number) {
            return decimal(decimal, number);
        } else if (type instanceof TimeType time && value instanceof LocalTime clock) {
            return fits(clock.getNano(), time.getPrecision()) ? (Object) (clock.toNanoOfDay() * 1_000) : null;
        } else if (type instanceof TimestampType timestamp && value instanceof LocalDateTime clock) {
            return timestamp(timestamp, clock.toInstant(ZoneOffset.UTC));
        } else if (type instanceof TimestampWithTimeZoneType timestamp && value instanceof Instant instant) {
            return instant(timestamp, instant);
        } else if (value instanceof LocalDate date) {
            return isModern(date.atStartOfDay().toInstant(ZoneOffset.UTC)) ? (Object) date.toEpochDay() : null;
        } else if (value instanceof Float number) {
            return (long) Float.floatToIntBits(number);
        } else if (value instanceof Byte || value instanceof Short || value instanceof Integer) {
            return ((Number) value).longValue();
        } else if (value instanceof byte[] bytes) {
            return Slices.wrappedBuffer(bytes);
        }
        return value instanceof Long || value instanceof Double || value instanceof Boolean ? value : null;
    }

    private static Object decimal(DecimalType type, BigDecimal number) {
        if (number.stripTrailingZeros().scale() > type.getScale()) {
            return null;
        }
        BigDecimal scaled = number.setScale(type.getScale());
        if (scaled.precision() > type.getPrecision()) {
            return null;
        }
        return type.isShort()
                ? (Object) scaled.unscaledValue().longValueExact()
                : Int128.valueOf(scaled.unscaledValue());
    }

    private static Object timestamp(TimestampType type, Instant time) {
        if (!isModern(time) || !fits(time.getNano(), type.getPrecision())) {
            return null;
        }
        long micros = time.getEpochSecond() * 1_000_000 + time.getNano() / 1_000;
        return type.isShort() ? (Object) micros : new LongTimestamp(micros, time.getNano() % 1_000 * 1_000);
    }

    private static Object instant(TimestampWithTimeZoneType type, Instant time) {
        if (!isModern(time) || !fits(time.getNano(), type.getPrecision())) {
            return null;
        }
        return type.isShort()
                ? (Object) DateTimeEncoding.packDateTimeWithZone(time.toEpochMilli(), TimeZoneKey.UTC_KEY)
                : LongTimestampWithTimeZone.fromEpochMillisAndFraction(
                        time.toEpochMilli(), time.getNano() % 1_000_000 * 1_000, TimeZoneKey.UTC_KEY);
    }

    private static boolean isModern(Instant time) {
        return !time.isBefore(EARLIEST) && !time.isAfter(LATEST);
    }

    private static boolean fits(int nanos, int digits) {
        return BigDecimal.valueOf(nanos, 9).stripTrailingZeros().scale() <= digits;
    }
}
