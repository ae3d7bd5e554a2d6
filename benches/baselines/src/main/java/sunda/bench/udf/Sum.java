package sunda.bench.udf;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** A sum, in Doris's contract. */
public final class Sum {
    public static final class State {
        private long total;
    }

    public State create() {
        return new State();
    }

    public void destroy(State state) {}

    public void add(State state, Long value) {
        if (value != null) {
            state.total += value;
        }
    }

    public void serialize(State state, DataOutputStream out) throws IOException {
        out.writeLong(state.total);
    }

    public void deserialize(State state, DataInputStream in) throws IOException {
        state.total = in.readLong();
    }

    public void merge(State state, State other) {
        state.total += other.total;
    }

    public Long getValue(State state) {
        return state.total;
    }
}
