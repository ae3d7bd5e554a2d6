package sunda.bench.lake;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A rewrite of Doris's technique: each cell is appended to an off-heap column, with a capacity check and a null byte; a
 * string goes through a byte array of its own; and a full batch is copied out. It leaves out Doris's JNI calls, its adapter
 * object, and the allocation of a new table for each batch.
 */
final class DorisCells extends Tallied {
    private final Column[] columns = new Column[Row.COLUMNS];

    DorisCells() {
        Arrays.setAll(columns, unused -> new Column());
    }

    @Override
    public void putNull(int column) {
        columns[column].next(true, Integer.BYTES).putInt(0);
        nulls++;
    }

    @Override
    public void putBoolean(int column, boolean value) {
        columns[column].next(false, 1).put((byte) (value ? 1 : 0));
        sum += value ? 1 : 0;
    }

    @Override
    public void putInt(int column, int value) {
        columns[column].next(false, Integer.BYTES).putInt(value);
        sum += value;
    }

    @Override
    public void putLong(int column, long value) {
        columns[column].next(false, Long.BYTES).putLong(value);
        sum += value;
    }

    @Override
    public void putDouble(int column, double value) {
        putLong(column, Double.doubleToRawLongBits(value));
    }

    @Override
    public void putUtf8(int column, byte[] bytes, int offset, int length) {
        Column target = columns[column];
        target.text.reserve(length).put(Arrays.copyOfRange(bytes, offset, offset + length));
        target.next(false, Integer.BYTES).putInt(target.text.bytes.position());
        sum += length;
    }

    @Override
    public void endRow() {
        if (++rows % BATCH_ROWS == 0) {
            for (Column column : columns) {
                column.nullMap.copyOut();
                column.values.copyOut();
                column.text.copyOut();
            }
        }
    }

    private static final class Column {
        final OffHeap nullMap = new OffHeap();
        final OffHeap values = new OffHeap();
        final OffHeap text = new OffHeap();

        ByteBuffer next(boolean isNull, int width) {
            nullMap.reserve(1).put((byte) (isNull ? 1 : 0));
            return values.reserve(width);
        }
    }

    private static final class OffHeap {
        ByteBuffer bytes = allocate(BATCH_ROWS);
        /** Stands for the engine's own column. */
        private ByteBuffer copy = allocate(BATCH_ROWS);

        private static ByteBuffer allocate(int size) {
            return ByteBuffer.allocateDirect(size).order(ByteOrder.nativeOrder());
        }

        ByteBuffer reserve(int more) {
            if (bytes.remaining() < more) {
                bytes = allocate(2 * (bytes.position() + more)).put(bytes.flip());
                copy = allocate(bytes.capacity());
            }
            return bytes;
        }

        void copyOut() {
            copy.clear().put(bytes.flip());
            bytes.clear();
        }
    }
}
