package sunda.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import sunda.spi.ColumnWriter;
import sunda.spi.Field;
import sunda.spi.TimeUnit;
import sunda.spi.Type;

class AppendArrowTest {
    private static ByteBuffer ints(int... values) {
        ByteBuffer buffer = ByteBuffer.allocate(4 * values.length).order(ByteOrder.LITTLE_ENDIAN);
        buffer.asIntBuffer().put(values);
        return buffer;
    }

    private static List<Object> written(Field field, Consumer<ColumnWriter> writes) {
        try (TestBatch batch = new TestBatch(List.of(field))) {
            writes.accept(batch.writer().column(0));
            batch.writer().endRows(batch.writer().column(0).size());
            return batch.rows().stream().map(row -> row.get(0)).toList();
        }
    }

    private static List<Object> written(Type type, Consumer<ColumnWriter> writes) {
        return written(new Field("c", type), writes);
    }

    private static AbstractThrowableAssert<?, ?> assertRefused(Type type, Consumer<ColumnWriter> writes) {
        return assertThatThrownBy(() -> written(type, writes));
    }

    @Test
    void takesEveryKindOfBufferFromItsPosition() {
        ByteBuffer heap = ints(0, 1, 2, 3, 4);
        ByteBuffer direct = ByteBuffer.allocateDirect(20).put(heap.duplicate());
        for (ByteBuffer values : List.of(heap.slice(0, 20), heap.asReadOnlyBuffer(), direct)) {
            values.position(4);
            assertThat(written(Type.INT32, column -> column.appendArrow(1, 3, ints(0b1011), values, null)))
                    .containsExactly(2, null, 4);
            assertThat(values.position()).isEqualTo(4);
        }
    }

    @Test
    void movesBitsAndOffsetsToFollowEarlierRows() {
        assertThat(written(Type.BOOLEAN, column -> {
                    column.appendBoolean(true);
                    column.appendArrow(7, 3, ints(0b011 << 7), ints(0b010 << 7), null);
                }))
                .containsExactly(true, false, true, null);
        assertThat(written(Type.STRING, column -> {
                    column.appendString("first");
                    column.appendArrow(1, 3, null, ints(0, 2, 3, 3, 6), UTF_8.encode("..abcd"));
                    column.appendString("last");
                }))
                .containsExactly("first", "a", "", "bcd", "last");
        assertThat(written(Type.list(Type.INT32), column -> {
                    column.appendObject(List.of(9));
                    column.child(0).appendArrow(1, 3, null, ints(0, 1, 2, 3), null);
                    column.appendArrow(0, 3, ints(0b101), ints(1, 2, 3, 4), null);
                }))
                .isEqualTo(Arrays.asList(List.of(9), List.of(1), null, List.of(3)));
    }

    @Test
    void checksValuesButNotTheSlotsOfNulls() {
        ByteBuffer decimals = ints(-999, -1, -1, -1, 1000, 0, 0, 0, 1, 0, 1, 0);
        assertThat(written(Type.decimal(3, 1), column -> column.appendArrow(0, 3, ints(1), decimals, null)))
                .containsExactly(new BigDecimal("-99.9"), null, null);
        assertRefused(Type.decimal(3, 1), column -> column.appendArrow(1, 1, null, decimals, null))
                .hasMessageContaining("100.0 does not fit");
        assertRefused(Type.decimal(19, 0), column -> column.appendArrow(2, 1, null, decimals, null))
                .hasMessageContaining("does not fit");
        assertRefused(Type.time(TimeUnit.SECOND), column -> column.appendArrow(0, 1, null, ints(86_400), null))
                .hasMessageContaining("does not fit");
        assertThatThrownBy(() -> written(
                        new Field("c", Type.INT32, false), column -> column.appendArrow(0, 1, ints(0), ints(1), null)))
                .hasMessageContaining("NOT NULL");
    }

    @Test
    void staysWithinItsBuffers() {
        assertRefused(Type.INT64, column -> column.appendArrow(0, 1, null, ints(1), null))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertRefused(Type.INT32, column -> column.appendArrow(-1, 1, null, ints(1), null))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertRefused(Type.BOOLEAN, column -> column.appendArrow(30, 3, null, ints(1), null))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertRefused(Type.BINARY, column -> column.appendArrow(0, 2, null, ints(0, 1), ints(1)))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertRefused(Type.BINARY, column -> column.appendArrow(0, 1, null, ints(0, 5), ints(1)))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertRefused(Type.BINARY, column -> column.appendArrow(0, 2, null, ints(0, 3, 2), ints(1)))
                .hasMessageContaining("decrease");
        assertRefused(Type.list(Type.INT32), column -> column.appendArrow(0, 1, null, ints(0, 2), null))
                .hasMessageContaining("2 are due");
    }

    @Test
    void throwsAfterItsBatch() {
        ColumnWriter column;
        try (TestBatch batch = new TestBatch(List.of(new Field("c", Type.INT32)))) {
            column = batch.writer().column(0);
        }
        assertThatThrownBy(() -> column.appendArrow(0, 1, null, ints(1), null)).hasMessageContaining("after its batch");
    }
}
