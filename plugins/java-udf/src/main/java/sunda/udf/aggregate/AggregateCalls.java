package sunda.udf.aggregate;

import sunda.spi.BatchReader;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.internal.HostCall;
import sunda.udf.codegen.ArgumentColumns;

/**
 * Calls one object of an aggregate class without reflection. Each function has a generated subclass, which implements
 * only the methods of its contract. This class is public because that subclass is in another loader.
 */
public abstract class AggregateCalls {
    /** Many short calls get the loop compiled sooner than a few long ones. */
    private static final int ROWS_PER_CALL = 1024;

    protected Object function;
    protected ArgumentColumns arguments;
    boolean addsQuickly;

    protected AggregateCalls() {}

    protected abstract Object create();

    protected abstract void destroy(Object state);

    protected abstract void reset(Object state);

    protected abstract int serializeLength(Object state);

    protected abstract void serialize(Object state, Object target);

    protected abstract void deserialize(Object state, Object source);

    protected abstract void merge(Object state, Object other);

    protected abstract Object result(Object state);

    /** {@code parameters} has a value for each parameter after the state. */
    protected abstract void add(Object state, Object[] parameters);

    /** {@code parameters} has a value for each parameter after the state. */
    protected abstract void windowUpdate(Object state, Object[] parameters);

    /** Adds rows that have no null or constant argument. */
    protected abstract void addPlain(int from, int to, int[] groups, Object[] states);

    /** Adds rows that have no null argument. */
    protected abstract void addComplete(int from, int to, int[] groups, Object[] states);

    /** Adds the rows of one validity word. {@code complete} has a bit set for each row that has no null argument. */
    protected abstract void addMixed(int from, int to, int[] groups, Object[] states, long complete);

    /** Adds each row to its group's state, in order. */
    final void addBatch(BatchReader batch, int[] groups, Object[] states) {
        int rows = batch.rowCount();
        if (rows == 0) {
            return;
        }
        try {
            boolean nulls = arguments.open(batch);
            boolean constants = arguments.hasConstant();
            int step = nulls ? Long.SIZE : ROWS_PER_CALL;
            HostCall call = HostCall.current();
            for (int from = 0, to; from < rows; from = to) {
                call.check();
                to = from + Math.min(step, rows - from);
                long complete = nulls ? arguments.loadWord(from) : -1;
                if (complete != -1) {
                    addMixed(from, to, groups, states, complete);
                } else if (constants) {
                    addComplete(from, to, groups, states);
                } else {
                    addPlain(from, to, groups, states);
                }
            }
        } finally {
            arguments.close();
        }
    }

    final Object newState() {
        Object state = create();
        if (state == null) {
            throw new PluginException(
                    ErrorKind.INVALID_VALUE,
                    "create() of " + function.getClass().getName() + " returned null; return a new state");
        }
        return state;
    }

    /** Destroys a state while {@code failure} is being thrown, so that a second failure does not replace the first. */
    final void destroyAfter(Throwable failure, Object state) {
        try {
            destroy(state);
        } catch (Throwable later) {
            // Only one failure is kept, because a million states may all fail in the same way.
            if (later != failure && failure.getSuppressed().length == 0) {
                failure.addSuppressed(later);
            }
        }
    }
}
