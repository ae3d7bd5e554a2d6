package sunda.spi;

/**
 * One instance of a table function. Calls may come from different threads, one at a time.
 *
 * <p>The first column of its output is an INT32: the input row that an output row came from, never decreasing. The
 * function's own columns follow.
 */
public interface TableFunction extends Resource {
    /**
     * Expands rows until the output is full or the input is used up.
     *
     * @return true when it is used up. After false, the host calls again with the same rows and an empty output, and
     *     the function goes on where it stopped; or the host closes it.
     */
    boolean process(BatchReader arguments, BatchWriter output) throws Exception;

    /**
     * Writes what the function emits after its last input, with -1 as the input row.
     *
     * @return true when there is no more; after false, the host calls again with an empty output
     */
    default boolean finish(BatchWriter output) throws Exception {
        return true;
    }
}
