package sunda.spi.internal;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Objects;

/** A copy of some rows of an Arrow bitmap, numbered from 0. */
final class Bitmap {
    static final Bitmap ALL_SET = new Bitmap();

    private final BitSet bits;
    private final int shift;

    private Bitmap() {
        bits = null;
        shift = 0;
    }

    Bitmap(ByteBuffer buffer, int row, int count) {
        shift = row & 7;
        int bytes = (int) ((shift + (long) count + 7) / 8);
        Objects.checkFromIndexSize(row / 8, bytes, buffer.remaining());
        bits = BitSet.valueOf(buffer.slice(buffer.position() + row / 8, bytes));
    }

    boolean isSet(int row) {
        return bits == null || bits.get(shift + row);
    }

    /** The first clear row at or after this one, which may lie beyond the rows that were copied. */
    int nextClear(int row) {
        return bits == null ? Integer.MAX_VALUE : bits.nextClearBit(shift + row) - shift;
    }
}
