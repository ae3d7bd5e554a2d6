package sunda.bench.udf;

/** Runs before the measured functions, so that the JIT has seen another arity. */
public final class Negate {
    public Long evaluate(Long value) {
        return value == null ? null : -value;
    }
}
