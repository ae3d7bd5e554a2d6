package sunda.udf;

import java.util.Arrays;

/** The states of an aggregate's groups, by number. Each one that is created is destroyed once. */
final class GroupStates {
    private final AggregateCalls calls;
    private Object[] states = {};
    private int count;

    GroupStates(AggregateCalls calls) {
        this.calls = calls;
    }

    int count() {
        return count;
    }

    /** Valid until the groups change. */
    Object[] array() {
        return states;
    }

    /** Gives a fresh state to each group below {@code wanted} that has none. */
    void growTo(int wanted) {
        if (wanted > states.length) {
            states = Arrays.copyOf(states, Math.max(wanted, states.length + states.length / 2));
        }
        while (count < wanted) {
            states[count] = calls.newState();
            count++;
        }
    }

    /** Destroys the first states, all of them even when one fails, and renumbers the rest. */
    void dropFirst(int dropped) {
        int next = 0;
        try {
            while (next < dropped) {
                calls.destroy(states[next++]);
            }
        } catch (Throwable failure) {
            while (next < dropped) {
                calls.destroyAfter(failure, states[next++]);
            }
            throw failure;
        } finally {
            states = Arrays.copyOfRange(states, dropped, count);
            count -= dropped;
        }
    }
}
