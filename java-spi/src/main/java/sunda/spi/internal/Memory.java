package sunda.spi.internal;

import java.nio.ByteBuffer;

/** The one class through which Sunda touches raw memory. Nothing is checked. */
public final class Memory {
    /** None is set in a word of ASCII. */
    static final long HIGH_BITS = 0x8080808080808080L;

    private static final int SHORT_BYTES = 48;

    private static final RawMemory RAW = choose();

    private Memory() {}

    /** {@code Unsafe} comes first while a JDK allows it, because the other API is slower to start and to warm up. */
    private static RawMemory choose() {
        try {
            return new UnsafeMemory();
        } catch (UnsupportedOperationException | LinkageError refused) {
            return new ForeignMemory();
        }
    }

    public static byte getByte(long address) {
        return RAW.getByte(address);
    }

    public static short getShort(long address) {
        return RAW.getShort(address);
    }

    public static int getInt(long address) {
        return RAW.getInt(address);
    }

    public static long getLong(long address) {
        return RAW.getLong(address);
    }

    public static float getFloat(long address) {
        return RAW.getFloat(address);
    }

    public static double getDouble(long address) {
        return RAW.getDouble(address);
    }

    public static boolean getBit(long address, int index) {
        return (RAW.getByte(address + (index >>> 3)) >> (index & 7) & 1) != 0;
    }

    public static void putByte(long address, byte value) {
        RAW.putByte(address, value);
    }

    public static void putShort(long address, short value) {
        RAW.putShort(address, value);
    }

    public static void putInt(long address, int value) {
        RAW.putInt(address, value);
    }

    public static void putLong(long address, long value) {
        RAW.putLong(address, value);
    }

    public static void putFloat(long address, float value) {
        RAW.putFloat(address, value);
    }

    public static void putDouble(long address, double value) {
        RAW.putDouble(address, value);
    }

    public static void putBit(long address, int index, boolean value) {
        long at = address + (index >>> 3);
        int shift = index & 7;
        RAW.putByte(at, (byte) (RAW.getByte(at) & ~(1 << shift) | (value ? 1 : 0) << shift));
    }

    public static void setBit(long address, int index) {
        long at = address + (index >>> 3);
        RAW.putByte(at, (byte) (RAW.getByte(at) | 1 << (index & 7)));
    }

    public static void clearBit(long address, int index) {
        long at = address + (index >>> 3);
        RAW.putByte(at, (byte) (RAW.getByte(at) & ~(1 << (index & 7))));
    }

    public static void fill(long address, long bytes, byte value) {
        RAW.fill(address, bytes, value);
    }

    /** Copies into an array of bytes, ints, longs, floats or doubles; the offset and the length are in bytes. */
    public static void copyToArray(long address, Object array, long offset, long bytes) {
        RAW.copyToArray(address, array, offset, bytes);
    }

    /** Copies from an array of bytes, ints, longs, floats or doubles; the offset and the length are in bytes. */
    public static void copyFromArray(Object array, long offset, long address, long bytes) {
        RAW.copyFromArray(array, offset, address, bytes);
    }

    /** Copies a short value by words, since the general copy takes longer to begin than that takes in all. */
    static void copyFromBytes(byte[] bytes, int offset, long address, int length) {
        if (length < Long.BYTES || length > SHORT_BYTES) {
            copyFromArray(bytes, offset, address, length);
            return;
        }
        copyWords(bytes, offset, address, length);
    }

    /** Copies from a buffer of any kind, starting at an absolute index. */
    static void copyFromBuffer(ByteBuffer buffer, int index, long address, int bytes) {
        if (buffer.isDirect()) {
            RAW.copyFromDirect(buffer, index, address, bytes);
        } else if (buffer.hasArray()) {
            copyFromArray(buffer.array(), buffer.arrayOffset() + index, address, bytes);
        } else {
            byte[] copy = new byte[bytes];
            buffer.get(index, copy);
            copyFromArray(copy, 0, address, bytes);
        }
    }

    /**
     * Copies a string straight from its own array, without the encoder's temporary one. False when it is not all ASCII, or
     * is not stored a byte a character; up to {@code text.length()} bytes may have been written even then.
     */
    static boolean copyIfAscii(String text, long address) {
        byte[] bytes = RAW.arrayOf(text);
        if (bytes == null || bytes.length != text.length()) {
            return false;
        }
        long seen = 0;
        if (bytes.length < Long.BYTES) {
            for (int i = 0; i < bytes.length; i++) {
                seen |= bytes[i];
                RAW.putByte(address + i, bytes[i]);
            }
        } else {
            seen = copyWords(bytes, 0, address, bytes.length);
        }
        return (seen & HIGH_BITS) == 0;
    }

    /** Copies a word or more, and gives every bit that any word has set. */
    private static long copyWords(byte[] bytes, int offset, long address, int length) {
        // The last word overlaps the one before it, so nothing past the end is read or written.
        int last = length - Long.BYTES;
        long seen = copyWord(bytes, offset, address) | copyWord(bytes, offset + last, address + last);
        for (int i = Long.BYTES; i < last; i += Long.BYTES) {
            seen |= copyWord(bytes, offset + i, address + i);
        }
        return seen;
    }

    private static long copyWord(byte[] bytes, int index, long address) {
        long word = RAW.getWord(bytes, index);
        RAW.putLong(address, word);
        return word;
    }

    /** Only for code that runs without a host, such as tests: in a host, Rust owns every buffer. */
    public static long reallocate(long address, long bytes) {
        return RAW.reallocate(address, bytes);
    }

    public static void free(long address) {
        RAW.free(address);
    }
}
