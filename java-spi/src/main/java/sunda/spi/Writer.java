package sunda.spi;

/**
 * Takes batches, and keeps all of them or none. It ends in {@link #commit} or {@link #abort}, and is then closed. Calls may
 * come from different threads, one at a time; only {@link #cancel} overlaps them.
 */
public interface Writer extends Resource {
    /** Takes rows with the columns of its {@link WriteContext}. After a failure the host only aborts. */
    void write(BatchReader batch) throws Exception;

    /**
     * Makes every row visible. The host does not cancel it.
     *
     * @throws PluginException of kind {@link ErrorKind#UNKNOWN_OUTCOME} if the rows may have been kept after all
     */
    void commit() throws Exception;

    /** Discards what was written. Also called after a commit that failed. */
    void abort() throws Exception;

    /** Makes a running or later {@link #write} end soon. Called from another thread, never during or after close. */
    default void cancel() throws Exception {}
}
