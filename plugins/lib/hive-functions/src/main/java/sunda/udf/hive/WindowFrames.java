package sunda.udf.hive;

import java.util.Arrays;
import java.util.Objects;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.AggregationBuffer;
import org.apache.hadoop.hive.serde2.SerDeException;
import sunda.spi.ColumnWriter;
import sunda.spi.Type;

/**
 * A window's partition, and the results of its frames. Hive aggregates each frame anew, so {@code terminate} may spoil its
 * buffer; but that takes quadratic time for a running total. So a buffer carries on into a longer frame only after the
 * first such frames gave the same answer both ways.
 */
@SuppressWarnings("deprecation") // Evaluators' methods still take AggregationBuffer.
final class WindowFrames {
    private static final int NO_FRAME = -1;
    private static final int TRIALS = 64;

    private final GenericUDAFEvaluator evaluator;
    private final ResultWriter writer;
    private final StateCodec.Encoder encoder;
    private Object[][] rows = {};
    private long bytes;
    private AggregationBuffer buffer;
    private Object result;
    private int heldStart = NO_FRAME;
    private int heldEnd;
    private int trialsPassed;
    private boolean spoilsBuffer;

    WindowFrames(Evaluators.Stage complete, Type type) {
        evaluator = complete.evaluator();
        writer = ResultWriters.of(complete.output(), type);
        encoder = new StateCodec.Encoder(complete.output());
    }

    void open(Arguments arguments, int rowCount) {
        heldStart = NO_FRAME;
        rows = new Object[rowCount][];
        for (int row = 0; row < rowCount; row++) {
            rows[row] = arguments.copy(row);
        }
        bytes = HeapSize.of(rows);
    }

    void evaluate(int start, int end, ColumnWriter column) throws HiveException, SerDeException {
        Objects.checkFromToIndex(start, end, rows.length);
        if (start != heldStart || end != heldEnd) {
            boolean grows = start == heldStart && end > heldEnd && !spoilsBuffer;
            // A failure leaves the buffer with only some of its rows.
            heldStart = NO_FRAME;
            if (!grows) {
                restart(start, end);
            } else if (trialsPassed < TRIALS) {
                tryBothWays(start, end);
            } else {
                extend(heldEnd, end);
            }
            heldStart = start;
            heldEnd = end;
        }
        writer.write(column, result);
    }

    private void tryBothWays(int start, int end) throws HiveException, SerDeException {
        byte[] extended;
        try {
            extend(heldEnd, end);
            extended = encoder.encode(result);
        } catch (HiveException | RuntimeException e) {
            // If a spoiled buffer was not the cause, the restart fails too.
            extended = null;
        }
        restart(start, end);
        spoilsBuffer = !Arrays.equals(extended, encoder.encode(result));
        trialsPassed += result == null ? 0 : 1;
    }

    private void restart(int start, int end) throws HiveException {
        buffer = evaluator.getNewAggregationBuffer();
        extend(start, end);
    }

    private void extend(int from, int end) throws HiveException {
        for (int row = from; row < end; row++) {
            HiveInstance.checkCancelled(row - from);
            evaluator.iterate(buffer, rows[row]);
        }
        result = evaluator.terminate(buffer);
    }

    long bytes() {
        return bytes;
    }
}
