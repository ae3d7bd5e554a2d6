package probe;

import java.util.List;
import java.util.Map;
import sunda.spi.BatchReader;
import sunda.spi.BoundFunction;
import sunda.spi.ColumnReader;
import sunda.spi.ColumnWriter;
import sunda.spi.FunctionCode;
import sunda.spi.FunctionFactory;
import sunda.spi.ScalarFunction;
import sunda.spi.Type;

/** Returns its one argument, of any type: by boxed values, or with {@code symbol} "bulk" by the bulk methods. */
record CopyFunction(Type resultType, boolean bulk) implements BoundFunction, ScalarFunction {
    static final class Factory implements FunctionFactory {
        @Override
        public String name() {
            return "scalar";
        }

        @Override
        public FunctionCode load(Map<String, String> properties) {
            return call -> new CopyFunction(
                    call.arguments().get(0).type(), properties.get("symbol").equals("bulk"));
        }
    }

    @Override
    public List<Type> parameterTypes() {
        return List.of(resultType);
    }

    @Override
    public ScalarFunction newScalar() {
        return this;
    }

    @Override
    public void evaluate(BatchReader arguments, ColumnWriter result) {
        ColumnReader input = arguments.column(0);
        int rows = arguments.rowCount();
        boolean copied = bulk && copyInBulk(input, result, rows);
        for (int row = 0; row < rows; row++) {
            if (!copied) {
                result.appendObject(input.getObject(row));
            } else if (input.isNull(row)) {
                result.setNull(row);
            }
        }
    }

    private boolean copyInBulk(ColumnReader input, ColumnWriter result, int rows) {
        switch (resultType.kind()) {
            case INT32, DATE -> {
                int[] values = new int[rows + 1];
                input.getInts(0, values, 1, rows);
                result.appendInts(values, 1, rows);
            }
            case INT64, TIMESTAMP, TIMESTAMP_TZ -> {
                long[] values = new long[rows + 1];
                input.getLongs(0, values, 1, rows);
                result.appendLongs(values, 1, rows);
            }
            case FLOAT32 -> {
                float[] values = new float[rows + 1];
                input.getFloats(0, values, 1, rows);
                result.appendFloats(values, 1, rows);
            }
            case FLOAT64 -> {
                double[] values = new double[rows + 1];
                input.getDoubles(0, values, 1, rows);
                result.appendDoubles(values, 1, rows);
            }
            default -> {
                return false;
            }
        }
        return true;
    }
}
