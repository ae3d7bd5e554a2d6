package sunda.udf.hive;

import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.AggregationBuffer;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import sunda.spi.AggregateFunction;
import sunda.spi.BatchReader;
import sunda.spi.ColumnReader;
import sunda.spi.ColumnWriter;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.Type;

/**
 * One instance of a Hive aggregate. A function's buffers may differ by mode, and the host does not say what it will ask for,
 * so groups always take the path of Hive's default plan: rows go into PARTIAL1 buffers, and their states, like those from
 * the host, into FINAL ones.
 */
@SuppressWarnings("deprecation") // Evaluators' methods still take AggregationBuffer.
final class HiveAggregate extends HiveInstance implements AggregateFunction {
    /** The state of a group without input, which is never shown to the function. */
    private static final byte[] NO_INPUT = {};

    private final Evaluators evaluators = new Evaluators(this);
    private GroupBuffers raw;
    /** Null for a function that has only the mode COMPLETE, as those written for windows do. */
    private GroupBuffers merged;

    private StateCodec.Encoder rawEncoder;
    private StateCodec.Encoder mergedEncoder;
    private StateCodec.Decoder decoder;
    private ResultWriter writer;
    private WindowFrames window;
    /** Why {@link #merged} is null. */
    private Exception refusal;

    HiveAggregate(CallSite site, ClassLoader loader) {
        super(site, loader);
    }

    @Override
    Type initialize(Type declared) throws Exception {
        Evaluators.Stage first;
        Evaluators.Stage last;
        try {
            first = evaluators.stage(Mode.PARTIAL1);
            last = evaluators.stage(Mode.FINAL);
            rawEncoder = new StateCodec.Encoder(first.output());
            decoder = evaluators.decoder();
            merged = new GroupBuffers(last.evaluator());
        } catch (HiveException | RuntimeException e) {
            // When the arguments are at fault, this fails in the same way.
            first = evaluators.stage(Mode.COMPLETE);
            last = first;
            refusal = e;
        }
        raw = new GroupBuffers(first.evaluator());
        Type type = ResultTypes.settle(last.output(), declared, site.zone);
        writer = ResultWriters.of(last.output(), type);
        return type;
    }

    @Override
    public void update(BatchReader batch, int[] groups, int groupCount) {
        run(() -> {
            GroupBuffers buffers = raw;
            GenericUDAFEvaluator evaluator = buffers.evaluator;
            Arguments values = arguments;
            buffers.growTo(groupCount);
            values.open(batch);
            int rows = batch.rowCount();
            for (int row = 0; row < rows; row++) {
                checkCancelled(row);
                if (groups[row] >= 0) {
                    evaluator.iterate(buffers.obtain(groups[row]), values.row(row));
                }
            }
            buffers.grew(rows, groups, rows);
        });
    }

    @Override
    public void merge(ColumnReader states, int[] groups, int groupCount) {
        run(() -> {
            requirePartialModes();
            merged.growTo(groupCount);
            int rows = states.size();
            long bytes = 0;
            for (int row = 0; row < rows; row++) {
                checkCancelled(row);
                if (groups[row] >= 0) {
                    byte[] state = states.getBytes(row);
                    mergeInto(groups[row], state);
                    bytes += state.length;
                }
            }
            merged.grew(rows + bytes / Long.BYTES, groups, rows);
        });
    }

    @Override
    public void emitStates(int count, ColumnWriter states) {
        run(() -> {
            requirePartialModes();
            for (int group = 0; group < count; group++) {
                checkCancelled(group);
                byte[] state = takeRawState(group);
                if (merged.find(group) != null) {
                    mergeInto(group, state);
                    state = takeMergedState(group);
                }
                states.appendBytes(state, 0, state.length);
            }
            raw.shift(count);
            merged.shift(count);
        });
    }

    @Override
    public void emitResults(int count, ColumnWriter results) {
        run(() -> {
            GroupBuffers last = merged == null ? raw : merged;
            last.growTo(count);
            for (int group = 0; group < count; group++) {
                checkCancelled(group);
                if (merged != null) {
                    mergeInto(group, takeRawState(group));
                }
                writer.write(results, last.evaluator.terminate(last.obtain(group)));
                last.drop(group);
            }
            raw.shift(count);
            if (merged != null) {
                merged.shift(count);
            }
        });
    }

    private void mergeInto(int group, byte[] state) throws HiveException {
        if (state.length > 0) {
            merged.evaluator.merge(merged.obtain(group), decoder.decode(state));
        }
    }

    private byte[] takeRawState(int group) throws Exception {
        AggregationBuffer buffer = raw.find(group);
        raw.drop(group);
        return buffer == null ? NO_INPUT : rawEncoder.encode(raw.evaluator.terminatePartial(buffer));
    }

    /** A FINAL evaluator is not set up to give states. A PARTIAL2 one is, and its buffers hold the same input. */
    private byte[] takeMergedState(int group) throws Exception {
        Evaluators.Stage stage = evaluators.stage(Mode.PARTIAL2);
        if (mergedEncoder == null) {
            mergedEncoder = new StateCodec.Encoder(stage.output());
        }
        AggregationBuffer buffer = merged.find(group);
        merged.drop(group);
        return mergedEncoder.encode(stage.evaluator().terminatePartial(buffer));
    }

    private void requirePartialModes() {
        if (merged == null) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED,
                    "it cannot aggregate in stages; call it over a window, or with one partition",
                    refusal);
        }
    }

    @Override
    public long memoryBytes() {
        return (raw == null ? 0 : raw.bytes())
                + (merged == null ? 0 : merged.bytes())
                + (window == null ? 0 : window.bytes());
    }

    @Override
    public void openPartition(BatchReader batch) {
        run(() -> {
            if (window == null) {
                Evaluators.Stage stage = evaluators.stage(Mode.COMPLETE);
                window = new WindowFrames(stage, ResultTypes.settle(stage.output(), resultType(), site.zone));
            }
            arguments.open(batch);
            window.open(arguments, batch.rowCount());
        });
    }

    @Override
    public void evaluateFrame(int start, int end, ColumnWriter result) {
        run(() -> window.evaluate(start, end, result));
    }

    @Override
    void release() throws Exception {
        raw = null;
        merged = null;
        window = null;
        evaluators.close();
    }
}
