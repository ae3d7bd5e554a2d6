package sunda.bench.udf;

/** Runs before the measured functions, so that the JIT has seen mixed types. */
public final class Length {
    public Integer evaluate(String text) {
        return text == null ? null : text.length();
    }
}
