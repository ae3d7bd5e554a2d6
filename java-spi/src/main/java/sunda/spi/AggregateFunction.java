package sunda.spi;

/**
 * One instance of an aggregate function, with a state for each group. Groups are numbered from 0, and one that has seen
 * no row has a fresh state. Calls may come from different threads, one at a time. Closing destroys what is left.
 */
public interface AggregateFunction extends Resource {
    /**
     * Adds each row to its group.
     *
     * @param groups one for each row, below {@code groupCount}; a negative one leaves its row out
     * @param groupCount how many groups there are now; it shrinks only by emitting
     */
    void update(BatchReader arguments, int[] groups, int groupCount) throws Exception;

    /** As {@link #update}, with states that {@link #emitStates} gave, perhaps in another process. None is null. */
    void merge(ColumnReader states, int[] groups, int groupCount) throws Exception;

    /** Appends the first {@code count} groups' states as binary values, drops them, and renumbers the rest from 0. */
    void emitStates(int count, ColumnWriter states) throws Exception;

    /** Appends the first {@code count} groups' results, drops them, and renumbers the rest from 0. */
    void emitResults(int count, ColumnWriter results) throws Exception;

    /** An estimate of the heap that the states hold. It is asked after every call, so it must be cheap. */
    long memoryBytes();

    /**
     * Gives the most rows of existing groups for which the next {@link #update} is sure to be
     * {@linkplain ScalarFunction#isQuick quick}. It is asked after every call.
     *
     * @since 1.1
     */
    default long quickRows() {
        return 0;
    }

    /** Begins a window's partition, in place of any earlier one. The instance copies what its frames will need. */
    void openPartition(BatchReader arguments) throws Exception;

    /** Appends the result over the partition's rows from {@code start} up to {@code end}, which may be none. */
    void evaluateFrame(int start, int end, ColumnWriter result) throws Exception;
}
