package sunda.trino;

import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.block.SqlMap;
import io.trino.spi.block.SqlRow;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.CharType;
import io.trino.spi.type.Chars;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.StandardTypes;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import sunda.spi.ColumnWriter;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Makes the copier of a column, into the type that {@link ColumnTypes} gives it. The name is for errors. */
record BlockCopiers(String name, ConnectorSession session) {
    /** Appends one value, which is not null. */
    private interface ValueCopier {
        void copy(Block block, int position, ColumnWriter column);
    }

    BlockCopier of(Type type) {
        return switch (ColumnTypes.of(type).kind()) {
            case BOOLEAN -> each((block, at, column) -> column.appendBoolean(type.getBoolean(block, at)));
            case INT8, INT16 -> each((block, at, column) -> column.appendLong(type.getLong(block, at)));
            case INT32, DATE -> new BulkCopier.Ints();
            case INT64 -> new BulkCopier.Longs();
            case FLOAT32 -> new BulkCopier.Floats();
            case FLOAT64 -> new BulkCopier.Doubles();
            case DECIMAL128 -> decimal((DecimalType) type);
            case STRING -> text(type);
            case BINARY -> BlockCopiers::copyBytes;
            case TIME ->
                each((block, at, column) -> column.appendTime(LocalTime.ofNanoOfDay(nanos(type.getLong(block, at)))));
            case TIMESTAMP -> timestamp((TimestampType) type);
            case TIMESTAMP_TZ -> instant((TimestampWithTimeZoneType) type);
            case LIST -> list((ArrayType) type);
            case MAP -> map((MapType) type);
            case STRUCT -> struct((RowType) type);
            default -> throw new IllegalArgumentException("a plan has a column of type " + type);
        };
    }

    private static BlockCopier each(ValueCopier value) {
        return (block, start, end, column) -> {
            for (int at = start; at < end; at++) {
                if (block.isNull(at)) {
                    column.appendNull();
                } else {
                    value.copy(block, at, column);
                }
            }
        };
    }

    /** Straight from the block's own array, through any dictionary. */
    private static void copyBytes(Block block, int start, int end, ColumnWriter column) {
        VariableWidthBlock values = (VariableWidthBlock) block.getUnderlyingValueBlock();
        byte[] bytes = values.getRawSlice().byteArray();
        int base = values.getRawSlice().byteArrayOffset();
        for (int at = start; at < end; at++) {
            int position = block.getUnderlyingValuePosition(at);
            if (values.isNull(position)) {
                column.appendNull();
            } else {
                column.appendBytes(bytes, base + values.getRawSliceOffset(position), values.getSliceLength(position));
            }
        }
    }

    private BlockCopier text(Type type) {
        if (type instanceof VarcharType || type.getBaseName().equals(StandardTypes.JSON)) {
            return BlockCopiers::copyBytes;
        } else if (type instanceof CharType padded) {
            return each((block, at, column) -> {
                Slice value = Chars.padSpaces(type.getSlice(block, at), padded);
                column.appendBytes(value.byteArray(), value.byteArrayOffset(), value.length());
            });
        }
        return each((block, at, column) ->
                column.appendString(type.getObjectValue(session, block, at).toString()));
    }

    private static BlockCopier decimal(DecimalType type) {
        if (type.isShort()) {
            return each((block, at, column) -> column.appendUnscaled(block.getLong(at, 0)));
        }
        return each((block, at, column) -> {
            Int128 value = (Int128) type.getObject(block, at);
            if (value.getHigh() == value.getLow() >> 63) {
                column.appendUnscaled(value.getLow());
            } else {
                column.appendDecimal(new BigDecimal(value.toBigInteger(), type.getScale()));
            }
        });
    }

    private BlockCopier timestamp(TimestampType type) {
        if (type.isShort()) {
            return new BulkCopier.Longs();
        }
        return each((block, at, column) -> {
            LongTimestamp value = (LongTimestamp) type.getObject(block, at);
            long micros = value.getEpochMicros();
            int nanos = (int) (Math.floorMod(micros, 1_000_000) * 1_000 + nanos(value.getPicosOfMicro()));
            column.appendDateTime(LocalDateTime.ofEpochSecond(Math.floorDiv(micros, 1_000_000), nanos, ZoneOffset.UTC));
        });
    }

    private BlockCopier instant(TimestampWithTimeZoneType type) {
        if (type.isShort()) {
            // Trino keeps 52 bits of milliseconds, so this cannot overflow.
            return each((block, at, column) ->
                    column.appendLong(DateTimeEncoding.unpackMillisUtc(block.getLong(at, 0)) * 1_000));
        }
        return each((block, at, column) -> {
            LongTimestampWithTimeZone value = (LongTimestampWithTimeZone) type.getObject(block, at);
            column.appendInstant(
                    Instant.ofEpochMilli(value.getEpochMillis()).plusNanos(nanos(value.getPicosOfMilli())));
        });
    }

    private long nanos(long picos) {
        if (picos % 1_000 != 0) {
            throw new PluginException(
                    ErrorKind.INVALID_VALUE,
                    "column " + name
                            + ": a value has digits finer than a nanosecond, which Arrow cannot hold; round it at the source, or leave the column out");
        }
        return picos / 1_000;
    }

    private BlockCopier list(ArrayType type) {
        BlockCopier elements = of(type.getElementType());
        return each((block, at, column) -> {
            Block array = type.getObject(block, at);
            elements.copy(array, 0, array.getPositionCount(), column.child(0));
            column.endValue();
        });
    }

    private BlockCopier map(MapType type) {
        BlockCopier keys = of(type.getKeyType());
        BlockCopier values = of(type.getValueType());
        return each((block, at, column) -> {
            SqlMap map = type.getObject(block, at);
            int end = map.getRawOffset() + map.getSize();
            keys.copy(map.getRawKeyBlock(), map.getRawOffset(), end, column.child(0));
            values.copy(map.getRawValueBlock(), map.getRawOffset(), end, column.child(1));
            column.endValue();
        });
    }

    private BlockCopier struct(RowType type) {
        List<BlockCopier> members =
                type.getTypeParameters().stream().map(this::of).toList();
        return each((block, at, column) -> {
            SqlRow row = type.getObject(block, at);
            for (int i = 0; i < members.size(); i++) {
                members.get(i).copy(row.getRawFieldBlock(i), row.getRawIndex(), row.getRawIndex() + 1, column.child(i));
            }
            column.endValue();
        });
    }
}
