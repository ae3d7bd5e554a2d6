package sunda.bench.udf;

/** Runs before the measured functions, so that the JIT has seen another box. */
public final class Half {
    public Double evaluate(Double value) {
        return value == null ? null : value / 2;
    }
}
