package sunda.udf.scalar;

import sunda.spi.BatchReader;
import sunda.spi.ColumnWriter;
import sunda.spi.RowFailures;
import sunda.spi.ScalarFunction;
import sunda.udf.load.FunctionClass;

/**
 * One object of the user's scalar class.
 *
 * <ol>
 *   <li>The host makes one call at a time, from any thread.
 *   <li>The user's code always runs with the function's loader as the context loader.
 *   <li>Closing clears every field, so that a holder of a closed instance does not keep the function's loader in
 *       memory.
 * </ol>
 */
final class ScalarInstance implements ScalarFunction {
    /** Evaluates a batch, row by row or whole. */
    interface Evaluation {
        void run(BatchReader arguments, ColumnWriter result, RowFailures failures);
    }

    private final boolean quick;
    private FunctionClass function;
    private Evaluation loop;

    ScalarInstance(FunctionClass function, Evaluation loop, boolean quick) {
        this.quick = quick;
        this.function = function;
        this.loop = loop;
    }

    @Override
    public void evaluate(BatchReader arguments, ColumnWriter result) {
        evaluate(arguments, result, new RowFailures(false));
    }

    @Override
    public void evaluate(BatchReader arguments, ColumnWriter result, RowFailures failures) {
        if (function == null) {
            throw new IllegalStateException("a function's instance was used after it was closed");
        }
        ClassLoader previous = function.enter();
        try {
            loop.run(arguments, result, failures);
        } catch (LinkageError e) {
            function.rejectMissingClass(e);
            throw e;
        } finally {
            Thread.currentThread().setContextClassLoader(previous);
        }
    }

    @Override
    public boolean isQuick() {
        return quick;
    }

    @Override
    public void close() {
        if (function != null) {
            function.release();
        }
        function = null;
        loop = null;
    }
}
