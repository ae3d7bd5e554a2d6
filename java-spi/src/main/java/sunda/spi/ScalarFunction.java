package sunda.spi;

/** One instance of a scalar function. Calls may come from different threads, one at a time. */
public interface ScalarFunction extends Resource {
    /** Appends exactly one result for each row. */
    void evaluate(BatchReader arguments, ColumnWriter result) throws Exception;

    /**
     * Does the same, and reports each row that fails. The host calls this one, and {@code try} has an effect only on a
     * function that overrides it.
     *
     * @since 1.1
     */
    default void evaluate(BatchReader arguments, ColumnWriter result, RowFailures failures) throws Exception {
        evaluate(arguments, result);
    }

    /**
     * Tells whether every row is sure to take mere nanoseconds, without waiting for anything. The host then calls it on
     * a thread that other queries need, which spares a change of threads for each batch. It is asked once.
     *
     * @since 1.1
     */
    default boolean isQuick() {
        return false;
    }
}
