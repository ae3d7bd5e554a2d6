package sunda.udf.hive;

import java.util.Arrays;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.AggregationBuffer;

/** One evaluator's buffers, by group. A group has none until it gets input. */
@SuppressWarnings("deprecation") // Evaluators' methods still take AggregationBuffer.
final class GroupBuffers {
    private static final int SAMPLES = 16;
    /** Sampling waits for the input to grow by one part in this many. */
    private static final int GROWTH = 8;

    final GenericUDAFEvaluator evaluator;
    private AggregationBuffer[] buffers = new AggregationBuffer[0];
    private int count;
    private int live;
    private long input;
    private long inputAtSample;
    private double meanBytes;
    private long busyBytes;

    GroupBuffers(GenericUDAFEvaluator evaluator) {
        this.evaluator = evaluator;
    }

    void growTo(int groups) {
        if (groups > buffers.length) {
            buffers = Arrays.copyOf(buffers, Math.max(groups, buffers.length + buffers.length / 2));
        }
        count = Math.max(count, groups);
    }

    /** Null when the group has had no input. */
    AggregationBuffer find(int group) {
        return group < count ? buffers[group] : null;
    }

    AggregationBuffer obtain(int group) throws HiveException {
        AggregationBuffer buffer = buffers[group];
        if (buffer == null) {
            buffer = evaluator.getNewAggregationBuffer();
            buffers[group] = buffer;
            live++;
        }
        return buffer;
    }

    /** Frees a group's buffer, so that emitting never holds two sets of them. */
    void drop(int group) {
        if (find(group) != null) {
            buffers[group] = null;
            live--;
        }
    }

    /** Renumbers from 0 the groups after those dropped. */
    void shift(int dropped) {
        count = Math.max(0, count - dropped);
        buffers = count == 0 ? new AggregationBuffer[0] : Arrays.copyOfRange(buffers, dropped, dropped + count);
        input = 0;
        inputAtSample = 0;
        if (live == 0) {
            busyBytes = 0;
        }
    }

    /** Notes that about {@code values} more values came, in rows that went to {@code groups}. */
    void grew(long values, int[] groups, int rows) {
        input += values;
        if (live == 0 || input - inputAtSample <= inputAtSample / GROWTH) {
            return;
        }
        inputAtSample = input;
        // A group that takes most rows is counted apart: an even sample would miss it, or multiply it.
        int busy = majority(groups, rows);
        busyBytes = busy < 0 ? 0 : size(buffers[busy]);
        int samples = Math.min(SAMPLES, count);
        long total = 0;
        int taken = 0;
        for (int i = 0; i < samples; i++) {
            int group = (int) ((long) i * count / samples);
            if (group != busy && buffers[group] != null) {
                total += size(buffers[group]);
                taken++;
            }
        }
        meanBytes = taken > 0 ? (double) total / taken : live > 1 ? busyBytes : 0;
    }

    long bytes() {
        return (long) buffers.length * HeapSize.REFERENCE + (long) (live * meanBytes) + busyBytes;
    }

    private static long size(AggregationBuffer buffer) {
        int estimate = GenericUDAFEvaluator.isEstimable(buffer)
                ? ((GenericUDAFEvaluator.AbstractAggregationBuffer) buffer).estimate()
                : -1;
        return estimate > 0 ? HeapSize.HEADER + estimate : HeapSize.of(buffer);
    }

    /** The group of more than half the rows that count, if there is one; else any of them, or -1. */
    private static int majority(int[] groups, int rows) {
        int leader = -1;
        int lead = 0;
        for (int row = 0; row < rows; row++) {
            if (groups[row] >= 0) {
                leader = lead == 0 ? groups[row] : leader;
                lead += groups[row] == leader ? 1 : -1;
            }
        }
        return leader;
    }
}
