package sunda.spi;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/**
 * One column of a batch, appended to in place. The host implements it, and owns the memory.
 *
 * <p>A value that the column's type cannot hold exactly is a {@link PluginException} that names the column: nothing is
 * rounded, wrapped or cut. Every method throws once the call that received the batch has returned. One thread at a time
 * may use it.
 */
public interface ColumnWriter {
    Type type();

    /** The number of values appended so far. */
    int size();

    /** For a struct, this also fills the members' slots. */
    void appendNull();

    void appendBoolean(boolean value);

    /** An integer of any width, a date in days since 1970, or a time or timestamp in its unit. */
    void appendLong(long value);

    void appendFloat(float value);

    void appendDouble(double value);

    /** A decimal, or a whole number into an integer column of any width. */
    void appendDecimal(BigDecimal value);

    /** A decimal that is already at the column's scale, without its point. */
    void appendUnscaled(long value);

    void appendDate(LocalDate value);

    void appendTime(LocalTime value);

    /** A timestamp without a zone. */
    void appendDateTime(LocalDateTime value);

    /** A timestamp with a zone. */
    void appendInstant(Instant value);

    /** A lone surrogate has no UTF-8 form, and is an error. */
    void appendString(String value);

    /** A binary value, or a string as UTF-8, which the host validates. */
    void appendBytes(byte[] value, int offset, int length);

    /** Null, or a value in the class that the column's {@link Type.Kind} names. Any integer class fits any integer. */
    void appendObject(Object value);

    /** A list's elements, a map's keys (0) or values (1), or a struct's member. */
    ColumnWriter child(int index);

    /** Appends a list, map or struct made of what was appended to the children since the last value. */
    void endValue();

    /** Appends to a signed 32-bit column: INT32, DATE, or TIME in seconds or milliseconds. */
    void appendInts(int[] values, int offset, int count);

    /** Appends to a signed 64-bit column: INT64, a timestamp, or a finer TIME. */
    void appendLongs(long[] values, int offset, int count);

    void appendFloats(float[] values, int offset, int count);

    void appendDoubles(double[] values, int offset, int count);

    /**
     * Appends {@code count} rows, from {@code row} on, of an Arrow array of this column's type. Each buffer runs from its
     * position to its limit, is little-endian, and is left as it was. For a list, map or struct, first append to the
     * children all that those rows span, null rows too.
     *
     * @param validity null when no row is null
     * @param values fixed-width values, a boolean's bits, or 32-bit offsets; null for a struct
     * @param data what the offsets of a string or binary array point into; otherwise null
     */
    void appendArrow(int row, int count, ByteBuffer validity, ByteBuffer values, ByteBuffer data);

    /** Makes null a row that was already appended, as after a bulk append. */
    void setNull(int row);
}
