package sunda.udf;

import java.util.Iterator;
import java.util.stream.BaseStream;
import sunda.spi.BatchReader;
import sunda.spi.BatchWriter;
import sunda.spi.TableFunction;

/** One object of a table function's class, and its place in the input and in the result of the row in hand. */
final class TableInstance implements TableFunction {
    private FunctionClass function;
    private TableCall call;
    private TableRowWriter writer;
    private int row;
    /** What is left of the result of {@link #row}; null before the function is called for it. */
    private Iterator<?> elements;
    /** The result in hand when it is a stream, which may hold a file open. */
    private BaseStream<?, ?> stream;

    TableInstance(FunctionClass function, TableCall call, TableRowWriter writer) {
        this.function = function;
        this.call = call;
        this.writer = writer;
    }

    @Override
    public boolean process(BatchReader arguments, BatchWriter output) {
        if (function == null) {
            throw new IllegalStateException("a function's instance was used after it was closed");
        }
        ClassLoader previous = function.enter();
        try {
            return expand(arguments, output);
        } catch (LinkageError e) {
            function.rejectMissingClass(e);
            throw e;
        } finally {
            Thread.currentThread().setContextClassLoader(previous);
        }
    }

    private boolean expand(BatchReader arguments, BatchWriter output) {
        int rows = arguments.rowCount();
        while (row < rows) {
            if (output.isFull()) {
                return false;
            }
            if (elements == null) {
                Object result = call.invoke(arguments, row);
                stream = result instanceof BaseStream<?, ?> opened ? opened : null;
                elements = TableContract.iterate(result);
            }
            if (elements.hasNext()) {
                writer.write(output, row, elements.next());
            } else {
                releaseResult();
                row++;
            }
        }
        row = 0;
        return true;
    }

    private void releaseResult() {
        BaseStream<?, ?> open = stream;
        stream = null;
        elements = null;
        if (open != null) {
            open.close();
        }
    }

    /** Lets a private loader be collected, with its static state, whoever still holds this. */
    @Override
    public void close() {
        if (function == null) {
            return;
        }
        ClassLoader previous = function.enter();
        try {
            releaseResult();
        } finally {
            Thread.currentThread().setContextClassLoader(previous);
            function.release();
            function = null;
            call = null;
            writer = null;
        }
    }
}
