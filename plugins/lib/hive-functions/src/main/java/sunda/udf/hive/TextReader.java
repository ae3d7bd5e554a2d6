package sunda.udf.hive;

import java.util.Objects;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.Text;
import sunda.spi.ColumnReader;
import sunda.spi.internal.Memory;
import sunda.spi.internal.NativeColumnReader;

/** Copies a string's UTF-8 from the batch straight into a reused Text. */
final class TextReader extends ArgumentReader {
    private final Text reused = new Text();

    TextReader() {
        super(TypeInfoFactory.stringTypeInfo);
    }

    @Override
    Object convert(Object value) {
        return new Text((String) value);
    }

    @Override
    Object read(ColumnReader column, int row) {
        if (!(column instanceof NativeColumnReader raw)) {
            return new Text(column.getBytes(row));
        }
        Objects.checkIndex(row, raw.size());
        long offsets = raw.valuesAddress() + (raw.isConstant() ? 0 : (long) Integer.BYTES * row);
        int start = Memory.getInt(offsets);
        int length = Memory.getInt(offsets + Integer.BYTES) - start;
        byte[] bytes = reused.getBytes();
        if (bytes.length < length) {
            bytes = new byte[length];
        }
        Memory.copyToArray(raw.dataAddress() + start, bytes, 0, length);
        // Text has no other way to take a length. With its own array, this moves nothing.
        reused.set(bytes, 0, length);
        return reused;
    }
}
