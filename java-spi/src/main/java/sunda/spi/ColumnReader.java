package sunda.spi;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/**
 * One column of a batch, read in place. The host implements it.
 *
 * <p>Every method checks its row and the column's type, and throws once the call that received the batch has returned.
 * One thread at a time may use it. What a getter gives for a null row is undefined, except for {@link #getObject}.
 */
public interface ColumnReader {
    Type type();

    int size();

    /** True when every row has the same value, as a literal argument does. */
    boolean isConstant();

    /** False promises that no row is null. */
    boolean mayHaveNulls();

    boolean isNull(int row);

    boolean getBoolean(int row);

    /**
     * An integer of any width, a date in days since 1970, or a time or timestamp in its unit. An unsigned 64-bit value
     * above {@code Long.MAX_VALUE} is an error; {@link #getDecimal} reads it.
     */
    long getLong(int row);

    float getFloat(int row);

    double getDouble(int row);

    /** A decimal, or an integer of any width. */
    BigDecimal getDecimal(int row);

    LocalDate getDate(int row);

    LocalTime getTime(int row);

    /** A timestamp without a zone. */
    LocalDateTime getDateTime(int row);

    /** A timestamp with a zone. */
    Instant getInstant(int row);

    String getString(int row);

    /** A copy of a binary value, or of a string's UTF-8. */
    byte[] getBytes(int row);

    /** The value in the class that its {@link Type.Kind} names, or null. */
    Object getObject(int row);

    /** A list's elements, a map's keys (0) or values (1), or a struct's member, which has the struct's own rows. */
    ColumnReader child(int index);

    /** The child row of the first element of a list or a map. */
    int getStart(int row);

    /** The number of elements of a list or a map. */
    int getLength(int row);

    /** Copies {@code count} rows of a signed 32-bit column: INT32, DATE, or TIME in seconds or milliseconds. */
    void getInts(int row, int[] target, int offset, int count);

    /** Copies {@code count} rows of a signed 64-bit column: INT64, a timestamp, or a finer TIME. */
    void getLongs(int row, long[] target, int offset, int count);

    void getFloats(int row, float[] target, int offset, int count);

    void getDoubles(int row, double[] target, int offset, int count);
}
