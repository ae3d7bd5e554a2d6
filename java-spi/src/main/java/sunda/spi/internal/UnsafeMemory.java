package sunda.spi.internal;

import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import sun.misc.Unsafe;

/** Raw memory through {@code Unsafe}, whose methods for it a later JDK will refuse and then remove. */
@SuppressWarnings("removal")
final class UnsafeMemory implements RawMemory {
    private static final Unsafe UNSAFE = findUnsafe();

    /** Throws where the JDK does not allow it. */
    UnsafeMemory() {
        getWord(new byte[Long.BYTES], 0);
    }

    private static Unsafe findUnsafe() {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (Unsafe) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public byte getByte(long address) {
        return UNSAFE.getByte(address);
    }

    @Override
    public short getShort(long address) {
        return UNSAFE.getShort(address);
    }

    @Override
    public int getInt(long address) {
        return UNSAFE.getInt(address);
    }

    @Override
    public long getLong(long address) {
        return UNSAFE.getLong(address);
    }

    @Override
    public float getFloat(long address) {
        return UNSAFE.getFloat(address);
    }

    @Override
    public double getDouble(long address) {
        return UNSAFE.getDouble(address);
    }

    @Override
    public void putByte(long address, byte value) {
        UNSAFE.putByte(address, value);
    }

    @Override
    public void putShort(long address, short value) {
        UNSAFE.putShort(address, value);
    }

    @Override
    public void putInt(long address, int value) {
        UNSAFE.putInt(address, value);
    }

    @Override
    public void putLong(long address, long value) {
        UNSAFE.putLong(address, value);
    }

    @Override
    public void putFloat(long address, float value) {
        UNSAFE.putFloat(address, value);
    }

    @Override
    public void putDouble(long address, double value) {
        UNSAFE.putDouble(address, value);
    }

    @Override
    public void fill(long address, long bytes, byte value) {
        UNSAFE.setMemory(address, bytes, value);
    }

    @Override
    public void copyToArray(long address, Object array, long offset, long bytes) {
        UNSAFE.copyMemory(null, address, array, base(array) + offset, bytes);
    }

    @Override
    public void copyFromArray(Object array, long offset, long address, long bytes) {
        UNSAFE.copyMemory(array, base(array) + offset, null, address, bytes);
    }

    @Override
    public void copyFromDirect(ByteBuffer buffer, int index, long address, int bytes) {
        UNSAFE.copyMemory(UNSAFE.getLong(buffer, DirectBuffers.ADDRESS) + index, address, bytes);
        Reference.reachabilityFence(buffer);
    }

    @Override
    public long getWord(byte[] array, int index) {
        return UNSAFE.getLong(array, Unsafe.ARRAY_BYTE_BASE_OFFSET + (long) index);
    }

    @Override
    public byte[] arrayOf(String text) {
        return Strings.VALUE < 0 ? null : (byte[]) UNSAFE.getObject(text, Strings.VALUE);
    }

    @Override
    public long reallocate(long address, long bytes) {
        return UNSAFE.reallocateMemory(address, bytes);
    }

    @Override
    public void free(long address) {
        UNSAFE.freeMemory(address);
    }

    /** Apart, so that only those who write strings look for the JDK's field. Negative when there is none. */
    private static final class Strings {
        static final long VALUE = offsetOf(String.class, "value", byte[].class);
    }

    /** Apart, so that only those who pass a direct buffer depend on the JDK's field. */
    private static final class DirectBuffers {
        static final long ADDRESS = offsetOf(Buffer.class, "address", long.class);

        static {
            if (ADDRESS < 0) {
                throw new IllegalStateException("this Java runtime hides the address of a direct buffer");
            }
        }
    }

    /** Negative when the class has no such field. */
    @SuppressWarnings("deprecation")
    private static long offsetOf(Class<?> owner, String name, Class<?> type) {
        try {
            Field field = owner.getDeclaredField(name);
            return field.getType() == type ? UNSAFE.objectFieldOffset(field) : -1;
        } catch (NoSuchFieldException e) {
            return -1;
        }
    }

    private static long base(Object array) {
        return array instanceof byte[] ? Unsafe.ARRAY_BYTE_BASE_OFFSET : UNSAFE.arrayBaseOffset(array.getClass());
    }
}
