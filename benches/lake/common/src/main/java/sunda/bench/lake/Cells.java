package sunda.bench.lake;

/** Takes a scan's values, a row at a time. A process uses one implementation, so its calls are inlined. */
public interface Cells {
    void putNull(int column);

    void putBoolean(int column, boolean value);

    /** Also a date, in days. */
    void putInt(int column, int value);

    void putLong(int column, long value);

    void putDouble(int column, double value);

    /** For a library that gives a string's UTF-8. */
    void putUtf8(int column, byte[] bytes, int offset, int length);

    /** For a library that gives only a String. */
    void putString(int column, String value);

    void endRow();
}
