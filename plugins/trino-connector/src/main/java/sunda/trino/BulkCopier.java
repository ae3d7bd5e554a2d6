package sunda.trino;

import io.trino.spi.block.Block;
import io.trino.spi.block.IntArrayBlock;
import sunda.spi.ColumnWriter;

/**
 * Copies fixed-width values through an array, so that the column takes many in one call. Each width has a loop of its
 * own, which the JIT compiles for the one class of block that it usually meets.
 */
abstract class BulkCopier implements BlockCopier {
    /** Small enough to stay in the processor's cache. */
    private static final int CHUNK = 1_024;

    /** Appends at most {@link #CHUNK} values. Those of null positions are arbitrary. */
    abstract void append(Block block, int start, int count, ColumnWriter column);

    @Override
    public final void copy(Block block, int start, int end, ColumnWriter column) {
        int shift = column.size() - start;
        for (int at = start; at < end; at += CHUNK) {
            append(block, at, Math.min(CHUNK, end - at), column);
        }
        if (block.mayHaveNull()) {
            for (int at = start; at < end; at++) {
                if (block.isNull(at)) {
                    column.setNull(at + shift);
                }
            }
        }
    }

    static final class Ints extends BulkCopier {
        private final int[] values = new int[CHUNK];

        @Override
        void append(Block block, int start, int count, ColumnWriter column) {
            if (block instanceof IntArrayBlock plain) {
                column.appendInts(plain.getRawValues(), plain.getRawValuesOffset() + start, count);
                return;
            }
            for (int i = 0; i < count; i++) {
                values[i] = block.getInt(start + i, 0);
            }
            column.appendInts(values, 0, count);
        }
    }

    static final class Longs extends BulkCopier {
        private final long[] values = new long[CHUNK];

        @Override
        void append(Block block, int start, int count, ColumnWriter column) {
            for (int i = 0; i < count; i++) {
                values[i] = block.getLong(start + i, 0);
            }
            column.appendLongs(values, 0, count);
        }
    }

    static final class Floats extends BulkCopier {
        private final float[] values = new float[CHUNK];

        @Override
        void append(Block block, int start, int count, ColumnWriter column) {
            for (int i = 0; i < count; i++) {
                values[i] = Float.intBitsToFloat(block.getInt(start + i, 0));
            }
            column.appendFloats(values, 0, count);
        }
    }

    static final class Doubles extends BulkCopier {
        private final double[] values = new double[CHUNK];

        @Override
        void append(Block block, int start, int count, ColumnWriter column) {
            for (int i = 0; i < count; i++) {
                values[i] = Double.longBitsToDouble(block.getLong(start + i, 0));
            }
            column.appendDoubles(values, 0, count);
        }
    }
}
