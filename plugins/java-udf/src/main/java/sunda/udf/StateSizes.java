package sunda.udf;

/** Estimates the heap that groups' states hold, from the serialised size of a few. */
final class StateSizes {
    private static final int SAMPLES = 16;
    /** A small object and the reference to it. */
    private static final int BYTES_PER_STATE = 32;
    /** Boxes, headers and collections' nodes make a state larger than its bytes. */
    private static final int HEAP_PER_BYTE = 4;
    /** Sampling waits for the input to grow by one part in this many, which keeps its cost linear. */
    private static final int GROWTH = 8;

    private final GroupStates groups;
    private final StateCodec codec;
    private long input;
    private long inputAtSample;
    private double meanSize;
    private long busySize;

    StateSizes(GroupStates groups, StateCodec codec) {
        this.groups = groups;
        this.codec = codec;
    }

    /** Notes that the states took about {@code values} more values, in rows that went to {@code rowGroups}. */
    void grew(long values, int[] rowGroups, int rows) {
        input += values;
        int count = groups.count();
        if (count == 0 || rows == 0 || input - inputAtSample <= inputAtSample / GROWTH) {
            return;
        }
        inputAtSample = input;
        Object[] states = groups.array();
        // A group that takes most rows is counted apart: an even sample would miss it, or multiply it.
        int busy = majority(rowGroups, rows);
        busySize = busy < 0 ? 0 : codec.size(states[busy]);
        int samples = Math.min(SAMPLES, count);
        long total = 0;
        int taken = 0;
        for (int i = 0; i < samples; i++) {
            int group = (int) ((long) i * count / samples);
            if (group != busy) {
                total += codec.size(states[group]);
                taken++;
            }
        }
        meanSize = taken == 0 ? 0 : (double) total / taken;
    }

    /** Notes that groups were dropped, after which those left are due to be sampled again. */
    void shrank() {
        input = 0;
        inputAtSample = 0;
        if (groups.count() == 0) {
            busySize = 0;
        }
    }

    long bytes() {
        return (long) (groups.count() * (BYTES_PER_STATE + meanSize * HEAP_PER_BYTE)) + busySize * HEAP_PER_BYTE;
    }

    /** The group of more than half the rows that count, if there is one; else any of them, or -1. */
    private static int majority(int[] rowGroups, int rows) {
        int leader = -1;
        int lead = 0;
        for (int row = 0; row < rows; row++) {
            if (rowGroups[row] >= 0) {
                leader = lead == 0 ? rowGroups[row] : leader;
                lead += rowGroups[row] == leader ? 1 : -1;
            }
        }
        return leader;
    }
}
