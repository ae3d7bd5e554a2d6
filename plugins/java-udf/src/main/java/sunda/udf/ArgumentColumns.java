package sunda.udf;

import java.util.Arrays;
import java.util.List;
import sunda.spi.BatchReader;
import sunda.spi.ColumnReader;
import sunda.spi.Type;
import sunda.spi.internal.Memory;
import sunda.spi.internal.NativeColumnReader;

/**
 * The arguments of the batch in hand, checked once so that a generated loop may read them raw. Public only because
 * generated code is in another loader. One thread at a time may use it.
 */
public final class ArgumentColumns {
    private final List<Type> types;
    private final ValueReader[] readers;
    private final NativeColumnReader[] columns;
    /** The addresses of the validity bitmaps; 0 where every word is the same. */
    private final long[] bitmaps;
    /** Each argument's validity in the 64 rows in hand. */
    private final long[] words;

    ArgumentColumns(List<Type> types, ValueReader[] readers) {
        this.types = types;
        this.readers = readers;
        columns = new NativeColumnReader[readers.length];
        bitmaps = new long[readers.length];
        words = new long[readers.length];
    }

    /** Takes a batch of at least one row, and tells whether any argument may be null. */
    boolean open(BatchReader batch) {
        if (batch.columnCount() != columns.length) {
            throw new IllegalArgumentException(
                    "a function bound to " + types + " was given " + batch.columnCount() + " columns");
        }
        boolean nulls = false;
        for (int i = 0; i < columns.length; i++) {
            NativeColumnReader column = (NativeColumnReader) batch.column(i);
            Type type = types.get(i);
            if (column.type().kind() != type.kind() || column.size() < batch.rowCount()) {
                throw new IllegalArgumentException("argument " + (i + 1) + " has " + column.size() + " rows of "
                        + column.type() + " where " + batch.rowCount() + " rows of " + type + " are due");
            }
            boolean allNull = type.kind() == Type.Kind.NULL || column.isConstant() && column.isNull(0);
            columns[i] = column;
            bitmaps[i] = allNull || column.isConstant() ? 0 : column.validityAddress();
            words[i] = allNull ? 0 : -1;
            nulls |= allNull || bitmaps[i] != 0;
        }
        return nulls;
    }

    boolean hasConstant() {
        for (NativeColumnReader column : columns) {
            if (column.isConstant()) {
                return true;
            }
        }
        return false;
    }

    /** Moves to the 64 rows from a multiple of 64, and gives a bit for each that has no null argument. */
    long loadWord(int firstRow) {
        long complete = -1;
        for (int i = 0; i < words.length; i++) {
            if (bitmaps[i] != 0) {
                words[i] = Memory.getLong(bitmaps[i] + (firstRow >>> 3));
            }
            complete &= words[i];
        }
        return complete;
    }

    void close() {
        Arrays.fill(columns, null);
    }

    /** The row must be among the 64 in hand. */
    public boolean isNull(int argument, int row) {
        return (words[argument] >>> row & 1) == 0;
    }

    public long address(int argument) {
        return columns[argument].valuesAddress();
    }

    /** ANDed with a row to give its slot: a constant has only slot 0. */
    public int slotMask(int argument) {
        return columns[argument].isConstant() ? 0 : -1;
    }

    public ColumnReader column(int argument) {
        return columns[argument];
    }

    public ValueReader reader(int argument) {
        return readers[argument];
    }
}
