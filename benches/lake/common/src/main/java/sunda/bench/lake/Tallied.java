package sunda.bench.lake;

import java.nio.charset.StandardCharsets;

/** Cells that are counted and summed, so that readers can be checked against each other. */
abstract class Tallied implements Cells {
    static final int BATCH_ROWS = 4_096;

    long rows;
    long nulls;
    /** Of the numbers, a double's bits, and a string's length in bytes. */
    long sum;

    @Override
    public final void putString(int column, String value) {
        byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
        putUtf8(column, bytes, 0, bytes.length);
    }
}
