package sunda.spi;

/** One instance of a scalar function. Calls may come from different threads, one at a time. */
public interface ScalarFunction extends Resource {
    /** Appends exactly one result for each row. */
    void evaluate(BatchReader arguments, ColumnWriter result) throws Exception;
}
