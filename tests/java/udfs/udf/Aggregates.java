package udf;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Aggregate functions in both contracts. */
public final class Aggregates {
    private Aggregates() {}

    /** Doris's contract: the values that are not null, sorted and joined. */
    public static class Concat {
        public static class State {
            final List<String> values = new ArrayList<>();
        }

        public State create() {
            return new State();
        }

        public void destroy(State state) {}

        public void reset(State state) {
            state.values.clear();
        }

        public void add(State state, String value) {
            if (value != null && value.startsWith("!")) {
                throw new IllegalStateException("boom in add");
            }
            if (value != null) {
                state.values.add(value);
            }
        }

        public void serialize(State state, DataOutputStream out) throws IOException {
            out.write(getValue(state).getBytes(StandardCharsets.UTF_8));
        }

        public void deserialize(State state, DataInputStream in) throws IOException {
            String joined = new String(in.readAllBytes(), StandardCharsets.UTF_8);
            state.values.addAll(joined.isEmpty() ? List.of() : List.of(joined.split(",")));
        }

        public void merge(State state, State other) {
            state.values.addAll(other.values);
        }

        public String getValue(State state) {
            Collections.sort(state.values);
            return String.join(",", state.values);
        }
    }

    /** StarRocks's contract. */
    public static class Sum {
        public static class State {
            long total;

            public int serializeLength() {
                return Long.BYTES;
            }
        }

        public State create() {
            return new State();
        }

        public void destroy(State state) {}

        public void reset(State state) {
            state.total = 0;
        }

        public void update(State state, Long value) {
            state.total += value == null ? 0 : value;
        }

        public void windowUpdate(State state, int peerStart, int peerEnd, int start, int end, Long[] values) {
            for (int row = start; row < end; row++) {
                update(state, values[row]);
            }
        }

        public void serialize(State state, ByteBuffer out) {
            out.putLong(state.total);
        }

        public void merge(State state, ByteBuffer in) {
            state.total += in.getLong();
        }

        public Long finalize(State state) {
            return state.total;
        }
    }
}
