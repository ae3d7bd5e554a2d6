package sunda.spi.internal;

import java.nio.ByteBuffer;

/** One of the JDK's two ways to reach the host's memory. Offsets and lengths are in bytes, and nothing is checked. */
interface RawMemory {
    byte getByte(long address);

    short getShort(long address);

    int getInt(long address);

    long getLong(long address);

    float getFloat(long address);

    double getDouble(long address);

    void putByte(long address, byte value);

    void putShort(long address, short value);

    void putInt(long address, int value);

    void putLong(long address, long value);

    void putFloat(long address, float value);

    void putDouble(long address, double value);

    void fill(long address, long bytes, byte value);

    void copyToArray(long address, Object array, long offset, long bytes);

    void copyFromArray(Object array, long offset, long address, long bytes);

    void copyFromDirect(ByteBuffer buffer, int index, long address, int bytes);

    /** Reads eight bytes of an array in the machine's order. */
    long getWord(byte[] array, int index);

    /** Gives a string's own array, or null where that cannot be reached. */
    byte[] arrayOf(String text);

    long reallocate(long address, long bytes);

    void free(long address);
}
