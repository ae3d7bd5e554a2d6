package sunda.udf.aggregate;

import sunda.spi.Cancellation;

/** Estimates the heap that groups' states hold, from the serialised size of a few. */
final class StateSizes {
    private static final int SAMPLES = 16;
    /** This allows for a small object and the reference to it. */
    private static final int BYTES_PER_STATE = 32;
    /** Boxes, headers and collections' nodes make a state larger than its bytes. */
    private static final int HEAP_PER_BYTE = 4;
    /**
     * The states are sampled again only when the input has grown by one part in this many, which keeps the cost linear.
     */
    private static final int GROWTH = 8;

    private final GroupStates groups;
    private final StateCodec codec;
    private long input;
    private long inputAtSample;
    private double meanSize;
    private long dominantSize;

    StateSizes(GroupStates groups, StateCodec codec) {
        this.groups = groups;
        this.codec = codec;
    }

    /** Notes that the states took about {@code values} more values, in rows that went to {@code rowGroups}. */
    void inputAdded(long values, int[] rowGroups, int rows) {
        input += values;
        int count = groups.count();
        if (count == 0 || rows == 0 || inputBeforeSample() >= 0) {
            return;
        }
        inputAtSample = input;
        Object[] states = groups.array();
        // The group that takes most rows is measured apart, because an even sample would either miss it or overweight
        // it.
        int dominant = majority(rowGroups, rows);
        dominantSize = dominant < 0 ? 0 : codec.size(states[dominant]);
        int samples = Math.min(SAMPLES, count);
        long total = 0;
        int taken = 0;
        for (int i = 0; i < samples; i++) {
            Cancellation.check();
            int group = (int) ((long) i * count / samples);
            if (group != dominant) {
                total += codec.size(states[group]);
                taken++;
            }
        }
        meanSize = taken == 0 ? 0 : (double) total / taken;
    }

    /** Gives how many more values the states can take without being sampled. */
    long inputBeforeSample() {
        return inputAtSample + inputAtSample / GROWTH - input;
    }

    /** Notes that groups were dropped, so that the next input samples the remaining ones again. */
    void groupsDropped() {
        input = 0;
        inputAtSample = 0;
        if (groups.count() == 0) {
            dominantSize = 0;
        }
    }

    long bytes() {
        return (long) (groups.count() * (BYTES_PER_STATE + meanSize * HEAP_PER_BYTE)) + dominantSize * HEAP_PER_BYTE;
    }

    /**
     * Finds the group that has more than half of the unskipped rows, by Boyer and Moore's vote. Without such a group it
     * returns any group, or -1 if all rows are skipped.
     */
    private static int majority(int[] rowGroups, int rows) {
        int leader = -1;
        int lead = 0;
        for (int row = 0; row < rows; row++) {
            int group = rowGroups[row];
            if (group < 0) {
                continue;
            }
            if (lead == 0) {
                leader = group;
            }
            lead += group == leader ? 1 : -1;
        }
        return leader;
    }
}
