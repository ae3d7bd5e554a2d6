package sunda.hive.read;

import java.io.Closeable;
import sunda.spi.BatchWriter;

/** The rows of one part of a file. */
interface Rows extends Closeable {
    /** Prepared once for a shape and a projection, and then used by many threads. */
    interface Opener {
        Rows open(DataFile file) throws Exception;
    }

    /**
     * Appends values to the data columns, without ending the rows. It stops early when the batch has its fill of bytes.
     *
     * @return how many rows, from 1 to {@code most}; 0 at the end
     */
    int copy(BatchWriter batch, int most) throws Exception;

    /** Rows without data columns. */
    static Rows counted(long total) {
        return new Rows() {
            private long left = total;

            @Override
            public int copy(BatchWriter batch, int most) {
                int count = (int) Math.min(most, left);
                left -= count;
                return count;
            }

            @Override
            public void close() {}
        };
    }
}
