package sunda.spi.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class RawMemoryTest {
    private final List<RawMemory> ways = Runtime.version().feature() < 22
            ? List.of(new UnsafeMemory())
            : List.of(new UnsafeMemory(), new ForeignMemory());

    @Test
    void valuesAtAnyAddressSurviveTheGrowthOfTheirBlock() {
        for (RawMemory memory : ways) {
            long at = memory.reallocate(0, 32);
            memory.fill(at, 32, (byte) -1);
            memory.putByte(at, (byte) 1);
            memory.putShort(at + 1, (short) 2);
            memory.putInt(at + 3, 3);
            memory.putLong(at + 7, 4);
            memory.putFloat(at + 15, 5);
            memory.putDouble(at + 19, 6);
            at = memory.reallocate(at, 1 << 20);
            assertThat(List.<Number>of(
                            memory.getByte(at),
                            memory.getShort(at + 1),
                            memory.getInt(at + 3),
                            memory.getLong(at + 7),
                            memory.getFloat(at + 15),
                            memory.getDouble(at + 19),
                            memory.getInt(at + 28)))
                    .containsExactly((byte) 1, (short) 2, 3, 4L, 5f, 6d, -1);
            memory.free(at);
        }
    }

    @Test
    void partsOfArraysAndBuffersAreCopiedBothWays() {
        List<Object> arrays = List.of(
                new byte[] {1, 2, 3}, new int[] {1, 2, 3}, new long[] {1, 2, 3}, new float[] {1, 2, 3}, new double[] {
                    1, 2, 3
                });
        int[] widths = {1, 4, 8, 4, 8};
        for (RawMemory memory : ways) {
            long at = memory.reallocate(0, 32);
            for (int i = 0; i < widths.length; i++) {
                Object copy = Array.newInstance(arrays.get(i).getClass().componentType(), 3);
                memory.copyFromArray(arrays.get(i), widths[i], at + 1, 2L * widths[i]);
                memory.copyToArray(at + 1 + widths[i], copy, widths[i], widths[i]);
                assertThat(List.of(Array.getDouble(copy, 0), Array.getDouble(copy, 1), Array.getDouble(copy, 2)))
                        .containsExactly(0d, 3d, 0d);
            }
            byte[] bytes = {1, 2, 3, 4, 5, 6, 7, 8, 9};
            memory.copyFromDirect(ByteBuffer.allocateDirect(9).put(bytes), 1, at, 8);
            assertThat(memory.getLong(at)).isEqualTo(memory.getWord(bytes, 1));
            memory.free(at);
        }
    }
}
