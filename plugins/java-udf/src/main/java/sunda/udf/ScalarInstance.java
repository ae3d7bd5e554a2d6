package sunda.udf;

import sunda.spi.BatchReader;
import sunda.spi.ColumnWriter;
import sunda.spi.ScalarFunction;

/** One object of the user's class, run under its own context class loader. */
final class ScalarInstance implements ScalarFunction {
    private FunctionClass function;
    private RowLoop loop;

    ScalarInstance(FunctionClass function, RowLoop loop) {
        this.function = function;
        this.loop = loop;
    }

    @Override
    public void evaluate(BatchReader arguments, ColumnWriter result) {
        if (function == null) {
            throw new IllegalStateException("a function's instance was used after it was closed");
        }
        ClassLoader previous = function.enter();
        try {
            loop.run(arguments, result);
        } catch (LinkageError e) {
            function.rejectMissingClass(e);
            throw e;
        } finally {
            Thread.currentThread().setContextClassLoader(previous);
        }
    }

    /** Lets a private loader be collected, with its static state, whoever still holds this. */
    @Override
    public void close() {
        if (function != null) {
            function.release();
        }
        function = null;
        loop = null;
    }
}
