package sunda.spi.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Raw memory through the foreign memory API of JDK 22 and later. Handles reach it, since this class is built for 17. */
final class ForeignMemory implements RawMemory {
    private static final VarHandle BYTES;
    private static final VarHandle SHORTS;
    private static final VarHandle INTS;
    private static final VarHandle LONGS;
    private static final VarHandle FLOATS;
    private static final VarHandle DOUBLES;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    /** This makes a buffer of an address and a length. */
    private static final MethodHandle VIEW;
    /** This gives the address of a direct buffer. */
    private static final MethodHandle ADDRESS;

    static {
        try {
            Class<?> segment = Class.forName("java.lang.foreign.MemorySegment");
            Object none = segment.getField("NULL").get(null);
            // This segment is the whole address space, so an offset into it is an address.
            Object all = segment.getMethod("reinterpret", long.class).invoke(none, Long.MAX_VALUE);
            BYTES = accessTo(all, "JAVA_BYTE");
            SHORTS = accessTo(all, "JAVA_SHORT_UNALIGNED");
            INTS = accessTo(all, "JAVA_INT_UNALIGNED");
            LONGS = accessTo(all, "JAVA_LONG_UNALIGNED");
            FLOATS = accessTo(all, "JAVA_FLOAT_UNALIGNED");
            DOUBLES = accessTo(all, "JAVA_DOUBLE_UNALIGNED");
            MethodHandles.Lookup lookup = MethodHandles.publicLookup();
            VIEW = MethodHandles.filterReturnValue(
                    lookup.unreflect(segment.getMethod("asSlice", long.class, long.class))
                            .bindTo(all),
                    lookup.findVirtual(segment, "asByteBuffer", MethodType.methodType(ByteBuffer.class)));
            ADDRESS = MethodHandles.filterReturnValue(
                    lookup.unreflect(segment.getMethod("ofBuffer", Buffer.class)),
                    lookup.findVirtual(segment, "address", MethodType.methodType(long.class)));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this Java runtime lacks the jdk.unsupported module", e);
        }
    }

    /** This keeps each block that {@link #reallocate} made until it is freed. */
    private final Map<Long, ByteBuffer> blocks = new ConcurrentHashMap<>();

    private static VarHandle accessTo(Object segment, String layout) throws ReflectiveOperationException {
        Class<?> layouts = Class.forName("java.lang.foreign.ValueLayout");
        Object handle =
                layouts.getMethod("varHandle").invoke(layouts.getField(layout).get(null));
        return (VarHandle) MethodHandles.class
                .getMethod("insertCoordinates", VarHandle.class, int.class, Object[].class)
                .invoke(null, handle, 0, new Object[] {segment});
    }

    private static ByteBuffer view(long address, long bytes) {
        try {
            return ((ByteBuffer) VIEW.invokeExact(address, bytes)).order(ByteOrder.nativeOrder());
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public byte getByte(long address) {
        return (byte) BYTES.get(address);
    }

    @Override
    public short getShort(long address) {
        return (short) SHORTS.get(address);
    }

    @Override
    public int getInt(long address) {
        return (int) INTS.get(address);
    }

    @Override
    public long getLong(long address) {
        return (long) LONGS.get(address);
    }

    @Override
    public float getFloat(long address) {
        return (float) FLOATS.get(address);
    }

    @Override
    public double getDouble(long address) {
        return (double) DOUBLES.get(address);
    }

    @Override
    public void putByte(long address, byte value) {
        BYTES.set(address, value);
    }

    @Override
    public void putShort(long address, short value) {
        SHORTS.set(address, value);
    }

    @Override
    public void putInt(long address, int value) {
        INTS.set(address, value);
    }

    @Override
    public void putLong(long address, long value) {
        LONGS.set(address, value);
    }

    @Override
    public void putFloat(long address, float value) {
        FLOATS.set(address, value);
    }

    @Override
    public void putDouble(long address, double value) {
        DOUBLES.set(address, value);
    }

    @Override
    public void fill(long address, long bytes, byte value) {
        for (long i = 0; i < bytes; i++) {
            putByte(address + i, value);
        }
    }

    @Override
    public void copyToArray(long address, Object array, long offset, long bytes) {
        ByteBuffer memory = view(address, bytes);
        if (array instanceof byte[] values) {
            memory.get(values, (int) offset, (int) bytes);
        } else if (array instanceof int[] values) {
            memory.asIntBuffer().get(values, (int) (offset / Integer.BYTES), (int) (bytes / Integer.BYTES));
        } else if (array instanceof long[] values) {
            memory.asLongBuffer().get(values, (int) (offset / Long.BYTES), (int) (bytes / Long.BYTES));
        } else if (array instanceof float[] values) {
            memory.asFloatBuffer().get(values, (int) (offset / Float.BYTES), (int) (bytes / Float.BYTES));
        } else {
            memory.asDoubleBuffer().get((double[]) array, (int) (offset / Double.BYTES), (int) (bytes / Double.BYTES));
        }
    }

    @Override
    public void copyFromArray(Object array, long offset, long address, long bytes) {
        ByteBuffer memory = view(address, bytes);
        if (array instanceof byte[] values) {
            memory.put(values, (int) offset, (int) bytes);
        } else if (array instanceof int[] values) {
            memory.asIntBuffer().put(values, (int) (offset / Integer.BYTES), (int) (bytes / Integer.BYTES));
        } else if (array instanceof long[] values) {
            memory.asLongBuffer().put(values, (int) (offset / Long.BYTES), (int) (bytes / Long.BYTES));
        } else if (array instanceof float[] values) {
            memory.asFloatBuffer().put(values, (int) (offset / Float.BYTES), (int) (bytes / Float.BYTES));
        } else {
            memory.asDoubleBuffer().put((double[]) array, (int) (offset / Double.BYTES), (int) (bytes / Double.BYTES));
        }
    }

    @Override
    public void copyFromDirect(ByteBuffer buffer, int index, long address, int bytes) {
        view(address, bytes).put(0, buffer, index, bytes);
    }

    @Override
    public long getWord(byte[] array, int index) {
        return (long) WORDS.get(array, index);
    }

    @Override
    public byte[] arrayOf(String text) {
        return null;
    }

    @Override
    public long reallocate(long address, long bytes) {
        ByteBuffer block = ByteBuffer.allocateDirect(Math.toIntExact(bytes));
        ByteBuffer earlier = blocks.remove(address);
        if (earlier != null) {
            block.put(0, earlier, 0, Math.min(earlier.capacity(), block.capacity()));
        }
        try {
            long moved = (long) ADDRESS.invokeExact((Buffer) block);
            blocks.put(moved, block);
            return moved;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void free(long address) {
        blocks.remove(address);
    }
}
