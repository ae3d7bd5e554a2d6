package sunda.bench.trino;

import io.airlift.slice.Slice;
import io.trino.plugin.tpch.TpchRecordSet;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.connector.RecordPageSource;
import io.trino.tpch.TpchTable;
import java.util.Arrays;

/** Copies every value of lineitem out of the tpch connector's page source, into arrays that it uses again. */
final class BareLoop {
    private final boolean sums;
    /** A value's bits; for a string, its length. Their sum is the one that benches/support/tally.rs takes. */
    private long[] numbers = new long[0];

    private byte[] bytes = new byte[0];

    long rows;
    long nulls;
    long sum;

    BareLoop(boolean sums) {
        this.sums = sums;
    }

    void read(double scale) {
        try (RecordPageSource source =
                new RecordPageSource(TpchRecordSet.createTpchRecordSet(TpchTable.LINE_ITEM, scale))) {
            while (!source.isFinished()) {
                Page page = source.getNextPage();
                if (page != null) {
                    copy(page);
                }
            }
        }
    }

    private void copy(Page page) {
        int count = page.getPositionCount();
        if (numbers.length < count) {
            numbers = new long[count];
        }
        rows += count;
        for (int channel = 0; channel < page.getChannelCount(); channel++) {
            Block block = page.getBlock(channel);
            if (block instanceof LongArrayBlock longs) {
                copyLongs(longs);
            } else if (block instanceof IntArrayBlock ints) {
                copyInts(ints);
            } else {
                copyStrings((VariableWidthBlock) block);
            }
            for (int i = 0; block.mayHaveNull() && i < count; i++) {
                nulls += block.isNull(i) ? 1 : 0;
            }
            if (sums) {
                sum += Arrays.stream(numbers, 0, count).sum();
            }
        }
    }

    private void copyLongs(LongArrayBlock block) {
        for (int i = 0; i < block.getPositionCount(); i++) {
            numbers[i] = block.getLong(i);
        }
    }

    private void copyInts(IntArrayBlock block) {
        for (int i = 0; i < block.getPositionCount(); i++) {
            numbers[i] = block.getInt(i);
        }
    }

    private void copyStrings(VariableWidthBlock block) {
        Slice all = block.getRawSlice();
        if (bytes.length < all.length()) {
            bytes = new byte[all.length()];
        }
        for (int i = 0, end = 0; i < block.getPositionCount(); i++) {
            int length = block.getSliceLength(i);
            all.getBytes(block.getRawSliceOffset(i), bytes, end, length);
            numbers[i] = length;
            end += length;
        }
    }
}
