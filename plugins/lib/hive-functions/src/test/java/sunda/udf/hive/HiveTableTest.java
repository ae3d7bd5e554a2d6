package sunda.udf.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.LongWritable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sunda.spi.Field;
import sunda.spi.TableFunction;
import sunda.spi.Type;
import sunda.testkit.TestBatch;

@Timeout(60)
class HiveTableTest {
    private static final long SLEEP = -1;

    /** Counts up to its argument, or sleeps; and forwards 7, 8 and 9 when closed. */
    static final class Count extends GenericUDTF {
        @Override
        public StructObjectInspector initialize(StructObjectInspector arguments) {
            return ObjectInspectorFactory.getStandardStructObjectInspector(
                    List.of("n"), List.of(PrimitiveObjectInspectorFactory.javaLongObjectInspector));
        }

        @Override
        public void process(Object[] row) throws HiveException {
            long limit = ((LongWritable) row[0]).get();
            for (long n = 0; n < limit; n++) {
                forward(new Object[] {n});
            }
            try {
                Thread.sleep(limit == SLEEP ? Long.MAX_VALUE : 0);
            } catch (InterruptedException e) {
                throw new HiveException(e);
            }
        }

        @Override
        public void close() throws HiveException {
            for (long n = 7; n <= 9; n++) {
                forward(List.of(n));
            }
        }
    }

    private static TableFunction create() throws Exception {
        return TestCalls.bind(Count.class, null, TestCalls.varying(Type.INT64)).newTable();
    }

    /** One call with room for two rows; without input, a call to {@code finish}. */
    private static String step(TableFunction function, TestBatch input) throws Exception {
        try (TestBatch output =
                new TestBatch(List.of(new Field("row", Type.INT32), new Field("n", Type.INT64)), 2, 1 << 20)) {
            boolean done = input == null
                    ? function.finish(output.writer())
                    : function.process(input.reader(), output.writer());
            return output.rows() + (done ? " done" : " more");
        }
    }

    @AfterEach
    void noThreadIsLeft() {
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("sunda-udtf"));
    }

    @Test
    void rowsResumeAcrossBatchesAndThoseOfCloseComeLast() throws Exception {
        try (TableFunction function = create();
                TestBatch first = TestCalls.column(Type.INT64, 3L, 0L, 1L);
                TestBatch second = TestCalls.column(Type.INT64, 1L)) {
            assertThat(step(function, first)).isEqualTo("[[0, 0], [0, 1]] more");
            assertThat(step(function, first)).isEqualTo("[[0, 2], [2, 0]] done");
            assertThat(step(function, second)).isEqualTo("[[0, 0]] done");
            assertThat(step(function, null)).isEqualTo("[[-1, 7], [-1, 8]] more");
            assertThat(step(function, null)).isEqualTo("[[-1, 9]] done");
        }
    }

    @Test
    void rowsOfCloseComeWithoutAnyInput() throws Exception {
        try (TableFunction function = create()) {
            assertThat(step(function, null)).isEqualTo("[[-1, 7], [-1, 8]] more");
        }
    }

    @Test
    void anEndlessFunctionStopsWhenClosed() throws Exception {
        try (TableFunction function = create();
                TestBatch input = TestCalls.column(Type.INT64, Long.MAX_VALUE)) {
            assertThat(step(function, input)).isEqualTo("[[0, 0], [0, 1]] more");
        }
    }

    @Test
    void anInterruptStopsASleepingFunction() throws Exception {
        try (TableFunction function = create();
                TestBatch input = TestCalls.column(Type.INT64, 0L);
                TestBatch sleep = TestCalls.column(Type.INT64, SLEEP)) {
            assertThat(step(function, input)).isEqualTo("[] done");
            Thread caller = Thread.currentThread();
            CompletableFuture.delayedExecutor(100, java.util.concurrent.TimeUnit.MILLISECONDS)
                    .execute(caller::interrupt);
            assertThatThrownBy(() -> step(function, sleep)).hasMessageContaining("cancelled");
            assertThat(Thread.interrupted()).isTrue();
        }
    }
}
