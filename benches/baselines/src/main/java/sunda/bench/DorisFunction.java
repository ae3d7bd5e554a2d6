package sunda.bench;

import com.esotericsoftware.reflectasm.MethodAccess;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import sunda.spi.BatchReader;
import sunda.spi.ColumnWriter;
import sunda.spi.ScalarFunction;

/** Doris's technique: one loop for all functions, which fills an {@code Object[]} and calls through ReflectASM. */
final class DorisFunction implements ScalarFunction {
    private final Object function;
    private final MethodAccess access;
    private final int methodIndex;
    private final Class<?> resultClass;

    DorisFunction(Object function, Method evaluate) {
        this.function = function;
        access = MethodAccess.get(function.getClass());
        methodIndex = access.getIndex(evaluate.getName(), evaluate.getParameterTypes());
        resultClass = evaluate.getReturnType();
    }

    @Override
    public void evaluate(BatchReader arguments, ColumnWriter result) {
        int rows = arguments.rowCount();
        if (rows == 0) {
            return;
        }
        Object[][] columns = new Object[arguments.columnCount()][];
        boolean[] constant = new boolean[columns.length];
        for (int i = 0; i < columns.length; i++) {
            constant[i] = arguments.column(i).isConstant();
            columns[i] = BoxedColumns.box(arguments.column(i), constant[i] ? 1 : rows, false);
        }
        Object[] results = (Object[]) Array.newInstance(resultClass, rows);
        Object[] parameters = new Object[columns.length];
        for (int row = 0; row < rows; row++) {
            for (int i = 0; i < columns.length; i++) {
                parameters[i] = columns[i][constant[i] ? 0 : row];
            }
            results[row] = access.invoke(function, methodIndex, parameters);
        }
        BoxedColumns.unbox(results, result);
    }
}
