package sunda.trino.probe;

import io.airlift.slice.Slices;
import io.trino.spi.block.ArrayBlockBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.MapBlockBuilder;
import io.trino.spi.block.RowBlockBuilder;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.Int128;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trino.spi.type.UuidType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/** Values of every common Trino type, each beside what Sunda must give for it. */
public final class Samples {
    /** {@code held} is in the class that Trino holds the type in, or a List or Map of such. */
    public record Sample(String type, Object held, Object expected) {}

    private static final Instant BEFORE_1970 = Instant.parse("1969-12-31T23:59:59.999Z");
    private static final String WIDEST = "-" + "9".repeat(38);

    public static final List<Sample> EXACT = List.of(
            new Sample("boolean", true, true),
            new Sample("tinyint", -128L, Byte.MIN_VALUE),
            new Sample("smallint", 32_767L, Short.MAX_VALUE),
            new Sample("integer", -7L, -7),
            new Sample("bigint", Long.MIN_VALUE, Long.MIN_VALUE),
            new Sample("real", (long) Float.floatToIntBits(-1.5f), -1.5f),
            new Sample("double", Double.NaN, Double.NaN),
            new Sample("decimal(5,2)", -12_345L, new BigDecimal("-123.45")),
            new Sample("decimal(38,2)", Int128.valueOf(-5), new BigDecimal("-0.05")),
            new Sample("decimal(38,0)", Int128.valueOf(WIDEST), new BigDecimal(WIDEST)),
            new Sample("decimal(19,0)", Int128.valueOf("9223372036854775808"), new BigDecimal("9223372036854775808")),
            new Sample("varchar", Slices.utf8Slice("a\0é😀"), "a\0é😀"),
            new Sample("char(4)", Slices.utf8Slice("é"), "é   "),
            new Sample("varbinary", Slices.wrappedBuffer(new byte[] {0, -1}), new byte[] {0, -1}),
            new Sample("json", Slices.utf8Slice("{\"a\":1}"), "{\"a\":1}"),
            new Sample("uuid", UuidType.javaUuidToTrinoUuid(new UUID(1, 2)), new UUID(1, 2).toString()),
            new Sample(
                    "ipaddress",
                    Slices.wrappedBuffer(new byte[] {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1, 127, 0, 0, 1}),
                    "127.0.0.1"),
            new Sample("date", -719_162L, LocalDate.of(1, 1, 1)),
            new Sample("time(3)", 1_000_000_000L, LocalTime.ofNanoOfDay(1_000_000)),
            new Sample("time(12)", 86_399_999_999_999_000L, LocalTime.MAX),
            new Sample(
                    "time(3) with time zone",
                    DateTimeEncoding.packTimeWithTimeZone(1_000_000, 90),
                    "00:00:00.001+01:30"),
            new Sample("interval day to second", 90_000_001L, "1 01:00:00.001"),
            new Sample("interval year to month", 14L, "1-2"),
            new Sample("timestamp(3)", -1_000L, LocalDateTime.ofInstant(BEFORE_1970, ZoneOffset.UTC)),
            new Sample(
                    "timestamp(9)", new LongTimestamp(-1, 7_000), LocalDateTime.parse("1969-12-31T23:59:59.999999007")),
            new Sample(
                    "timestamp(3) with time zone",
                    DateTimeEncoding.packDateTimeWithZone(-1, "Asia/Tokyo"),
                    BEFORE_1970),
            new Sample("timestamp(6) with time zone", zoned(2_000_000), BEFORE_1970.plusNanos(2_000)),
            new Sample("timestamp(12) with time zone", zoned(3_000), BEFORE_1970.plusNanos(3)),
            new Sample("array(bigint)", Arrays.asList(1L, null, 3L), Arrays.asList(1L, null, 3L)),
            new Sample(
                    "array(array(integer))",
                    Arrays.asList(List.of(), null, List.of(4L)),
                    Arrays.asList(List.of(), null, List.of(4))),
            new Sample(
                    "map(varchar,array(double))",
                    Map.of(Slices.utf8Slice("k"), List.of(0.5)),
                    Map.of("k", List.of(0.5))),
            new Sample(
                    "row(a integer,b row(varchar,real))",
                    Arrays.asList(null, Arrays.asList(Slices.utf8Slice("x"), null)),
                    Arrays.asList(null, Arrays.asList("x", null))),
            new Sample(
                    "array(row(d date))",
                    Arrays.asList(List.of(1L), null),
                    Arrays.asList(List.of(LocalDate.of(1970, 1, 2)), null)));

    /** Here {@code expected} is a part of the error. */
    public static final List<Sample> REFUSED = List.of(
            new Sample("time(12)", 1L, "finer than a nanosecond"),
            new Sample("timestamp(12)", new LongTimestamp(0, 1), "finer than a nanosecond"),
            new Sample("timestamp(12) with time zone", zoned(1), "finer than a nanosecond"),
            new Sample("timestamp(9)", new LongTimestamp(Long.MAX_VALUE / 100, 0), "does not fit"),
            new Sample("HyperLogLog", Slices.EMPTY_SLICE, "has no Arrow form"),
            new Sample("array(HyperLogLog)", List.of(), "has no Arrow form"));

    private Samples() {}

    private static LongTimestampWithTimeZone zoned(int picos) {
        return LongTimestampWithTimeZone.fromEpochMillisAndFraction(
                -1, picos, TimeZoneKey.getTimeZoneKey("Asia/Tokyo"));
    }

    static Block block(Type type, List<?> values) {
        BlockBuilder builder = type.createBlockBuilder(null, values.size());
        values.forEach(value -> write(type, builder, value));
        return builder.build();
    }

    private static void write(Type type, BlockBuilder builder, Object value) {
        List<Type> children = type.getTypeParameters();
        if (value instanceof Map<?, ?> entries) {
            ((MapBlockBuilder) builder)
                    .buildEntry((keys, values) -> entries.forEach((key, each) -> {
                        write(children.get(0), keys, key);
                        write(children.get(1), values, each);
                    }));
        } else if (value instanceof List<?> members && builder instanceof RowBlockBuilder row) {
            row.buildEntry(fields -> IntStream.range(0, members.size())
                    .forEach(i -> write(children.get(i), fields.get(i), members.get(i))));
        } else if (value instanceof List<?> elements) {
            ((ArrayBlockBuilder) builder)
                    .buildEntry(into -> elements.forEach(each -> write(children.get(0), into, each)));
        } else {
            TypeUtils.writeNativeValue(type, builder, value);
        }
    }
}
