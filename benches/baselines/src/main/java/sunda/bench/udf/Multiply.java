package sunda.bench.udf;

/** Runs before the measured functions, so that the JIT has seen their signature with other code. */
public final class Multiply {
    public Long evaluate(Long a, Long b) {
        return a == null || b == null ? null : a * b;
    }
}
