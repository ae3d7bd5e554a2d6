package sunda.bench;

import com.esotericsoftware.reflectasm.MethodAccess;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import sunda.spi.AggregateFunction;
import sunda.spi.BatchReader;
import sunda.spi.ColumnReader;
import sunda.spi.ColumnWriter;

/**
 * Doris's technique for one-stage aggregation: boxed columns, states in a hash map by their native address, ReflectASM
 * for each row and reflection for each result. The benchmark asks for results one group a call, as Doris does.
 */
final class DorisAggregate implements AggregateFunction {
    /** Stands for the distance between the addresses of two groups' native states. */
    private static final long STATE_BYTES = 16;

    private final Object function;
    private final MethodAccess access;
    private final int add;
    private final Method create;
    private final Method getValue;
    private final Map<Long, Object> states = new HashMap<>();
    private long emitted;

    DorisAggregate(Object function) throws NoSuchMethodException {
        this.function = function;
        access = MethodAccess.get(function.getClass());
        add = access.getIndex("add");
        create = function.getClass().getMethod("create");
        getValue = function.getClass().getMethod("getValue", create.getReturnType());
    }

    private Object state(long group) throws ReflectiveOperationException {
        Long address = (emitted + group) * STATE_BYTES;
        Object state = states.get(address);
        if (state == null) {
            state = create.invoke(function);
            states.put(address, state);
        }
        return state;
    }

    @Override
    public void update(BatchReader arguments, int[] groups, int groupCount) throws ReflectiveOperationException {
        Object[] values = BoxedColumns.box(arguments.column(0), groups.length, false);
        Object[] parameters = new Object[2];
        for (int row = 0; row < groups.length; row++) {
            parameters[0] = state(groups[row]);
            parameters[1] = values[row];
            access.invoke(function, add, parameters);
        }
    }

    @Override
    public void emitResults(int count, ColumnWriter results) throws ReflectiveOperationException {
        for (int group = 0; group < count; group++) {
            results.appendObject(getValue.invoke(function, state(group)));
        }
        emitted += count;
    }

    @Override
    public long memoryBytes() {
        return 0;
    }

    @Override
    public void merge(ColumnReader states, int[] groups, int groupCount) {
        throw unmeasured();
    }

    @Override
    public void emitStates(int count, ColumnWriter states) {
        throw unmeasured();
    }

    @Override
    public void openPartition(BatchReader arguments) {
        throw unmeasured();
    }

    @Override
    public void evaluateFrame(int start, int end, ColumnWriter result) {
        throw unmeasured();
    }

    private static UnsupportedOperationException unmeasured() {
        return new UnsupportedOperationException("the baseline has only what the benchmark measures");
    }
}
