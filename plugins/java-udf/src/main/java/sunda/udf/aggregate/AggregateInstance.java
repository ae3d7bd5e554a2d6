package sunda.udf.aggregate;

import java.util.function.Consumer;
import sunda.spi.AggregateFunction;
import sunda.spi.BatchReader;
import sunda.spi.ColumnReader;
import sunda.spi.ColumnWriter;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.internal.HostCall;
import sunda.udf.load.FunctionClass;
import sunda.udf.values.ValueWriter;

/**
 * One object of the user's aggregate class, with its states.
 *
 * <ol>
 *   <li>The host makes one call at a time, from any thread.
 *   <li>The user's code always runs with the function's loader as the context loader.
 *   <li>Each state that is created is destroyed exactly once, at the latest by {@link #close}.
 *   <li>Closing clears every field, so that a holder of a closed instance does not keep the function's loader in
 *       memory.
 * </ol>
 */
final class AggregateInstance implements AggregateFunction {
    private FunctionClass function;
    private AggregateCalls calls;
    /** This is null unless the function takes whole batches. */
    private ArrowUpdates arrow;

    private StateCodec codec;
    private GroupStates states;
    private StateSizes sizes;
    private WindowFrames window;
    private ValueWriter writer;

    AggregateInstance(
            FunctionClass function,
            AggregateCalls calls,
            ArrowUpdates arrow,
            StateCodec codec,
            WindowFrames window,
            ValueWriter writer) {
        this.function = function;
        this.calls = calls;
        this.arrow = arrow;
        this.codec = codec;
        this.window = window;
        this.writer = writer;
        states = new GroupStates(calls);
        sizes = new StateSizes(states, codec);
    }

    @Override
    public void update(BatchReader arguments, int[] groups, int groupCount) {
        run(() -> {
            states.growTo(groupCount);
            if (arrow == null) {
                calls.addBatch(arguments, groups, states.array());
            } else {
                arrow.add(arguments, groups, states.array());
            }
            sizes.inputAdded(arguments.rowCount(), groups, arguments.rowCount());
        });
    }

    @Override
    public void merge(ColumnReader others, int[] groups, int groupCount) {
        run(() -> {
            states.growTo(groupCount);
            Object[] targets = states.array();
            int rows = others.size();
            long bytes = 0;
            HostCall call = HostCall.current();
            for (int row = 0; row < rows; row++) {
                call.check();
                if (groups[row] >= 0) {
                    byte[] other = others.getBytes(row);
                    codec.merge(targets[groups[row]], other);
                    bytes += other.length;
                }
            }
            sizes.inputAdded(rows + bytes / Long.BYTES, groups, rows);
        });
    }

    @Override
    public void emitStates(int count, ColumnWriter target) {
        emit(count, state -> {
            byte[] bytes = codec.serialize(state);
            target.appendBytes(bytes, 0, bytes.length);
        });
    }

    @Override
    public void emitResults(int count, ColumnWriter results) {
        emit(count, state -> writer.writeNullable(results, calls.result(state)));
    }

    private void emit(int count, Consumer<Object> append) {
        run(() -> {
            states.growTo(count);
            Object[] emitted = states.array();
            HostCall call = HostCall.current();
            for (int group = 0; group < count; group++) {
                call.check();
                append.accept(emitted[group]);
            }
            states.dropFirst(count, call);
            call.check();
            sizes.groupsDropped();
        });
    }

    @Override
    public long memoryBytes() {
        return function == null ? 0 : sizes.bytes() + window.bytes();
    }

    /** Sampling runs the user's {@code serialize}, which may take any time. */
    @Override
    public long quickRows() {
        return function != null && calls.addsQuickly ? sizes.inputBeforeSample() : 0;
    }

    @Override
    public void openPartition(BatchReader arguments) {
        if (arrow != null) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED,
                    "an aggregate with 'input' = 'arrow' cannot have OVER; use GROUP BY and a join");
        }
        run(() -> window.open(arguments));
    }

    @Override
    public void evaluateFrame(int start, int end, ColumnWriter result) {
        run(() -> writer.writeNullable(result, calls.result(window.stateOf(start, end))));
    }

    @Override
    public void close() {
        if (function == null) {
            return;
        }
        try {
            run(this::destroyStates);
        } finally {
            function.release();
            function = null;
            calls = null;
            arrow = null;
            codec = null;
            states = null;
            sizes = null;
            window = null;
            writer = null;
        }
    }

    private void destroyStates() {
        Object frameState = window.takeState();
        try {
            states.dropFirst(states.count(), () -> false);
        } catch (Throwable failure) {
            if (frameState != null) {
                calls.destroyAfter(failure, frameState);
            }
            throw failure;
        }
        if (frameState != null) {
            calls.destroy(frameState);
        }
    }

    private void run(Runnable work) {
        if (function == null) {
            throw new IllegalStateException("a function's instance was used after it was closed");
        }
        ClassLoader previous = function.enter();
        try {
            work.run();
        } catch (LinkageError e) {
            function.rejectMissingClass(e);
            throw e;
        } finally {
            Thread.currentThread().setContextClassLoader(previous);
        }
    }
}
