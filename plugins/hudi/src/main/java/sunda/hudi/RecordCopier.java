package sunda.hudi;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import sunda.spi.ColumnWriter;

/** Copies Avro records into a batch. A record's fields are the columns in order, and perhaps more. */
final class RecordCopier {
    private final int[] indexes;

    RecordCopier(List<Rows.Column> columns) {
        indexes = columns.stream().mapToInt(Rows.Column::index).toArray();
    }

    void copy(IndexedRecord record, ColumnWriter[] writers) {
        for (int i = 0; i < indexes.length; i++) {
            append(record.get(i), writers[indexes[i]]);
        }
    }

    private static void append(Object value, ColumnWriter writer) {
        if (value == null) {
            writer.appendNull();
            return;
        }
        switch (writer.type().kind()) {
            case BOOLEAN -> writer.appendBoolean((Boolean) value);
            case INT32, INT64, DATE, TIME, TIMESTAMP, TIMESTAMP_TZ -> writer.appendLong(((Number) value).longValue());
            case FLOAT32 -> writer.appendFloat((Float) value);
            case FLOAT64 -> writer.appendDouble((Double) value);
            case DECIMAL128, DECIMAL256 -> appendDecimal(bytes(value), writer);
            case BINARY -> appendBytes(bytes(value), writer);
            case STRING -> {
                if (value instanceof Utf8 text) {
                    writer.appendBytes(text.getBytes(), 0, text.getByteLength());
                } else {
                    writer.appendString(value.toString());
                }
            }
            default -> appendNested(value, writer);
        }
    }

    private static void appendNested(Object value, ColumnWriter writer) {
        if (value instanceof IndexedRecord record) {
            for (int i = 0; i < writer.type().children().size(); i++) {
                append(record.get(i), writer.child(i));
            }
        } else if (value instanceof Map<?, ?> map) {
            map.forEach((key, entry) -> {
                append(key, writer.child(0));
                append(entry, writer.child(1));
            });
        } else {
            for (Object element : (Collection<?>) value) {
                append(element, writer.child(0));
            }
        }
        writer.endValue();
    }

    static ByteBuffer bytes(Object value) {
        return value instanceof GenericFixed fixed ? ByteBuffer.wrap(fixed.bytes()) : (ByteBuffer) value;
    }

    static void appendBytes(ByteBuffer bytes, ColumnWriter writer) {
        if (bytes.hasArray()) {
            writer.appendBytes(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
        } else {
            writer.appendBytes(toArray(bytes), 0, bytes.remaining());
        }
    }

    /** Appends an unscaled value in big-endian two's complement. */
    static void appendDecimal(ByteBuffer bytes, ColumnWriter writer) {
        if (bytes.remaining() > Long.BYTES) {
            writer.appendDecimal(
                    new BigDecimal(new BigInteger(toArray(bytes)), writer.type().scale()));
            return;
        }
        long unscaled = bytes.get(bytes.position());
        for (int i = bytes.position() + 1; i < bytes.limit(); i++) {
            unscaled = unscaled << 8 | bytes.get(i) & 0xff;
        }
        writer.appendUnscaled(unscaled);
    }

    static byte[] toArray(ByteBuffer bytes) {
        byte[] copy = new byte[bytes.remaining()];
        bytes.get(bytes.position(), copy);
        return copy;
    }
}
