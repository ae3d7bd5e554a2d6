package sunda.bench.udf;

/** Runs before the measured functions, so that the JIT has seen one that returns an argument. */
public final class Max {
    public Long evaluate(Long a, Long b) {
        if (a == null || b == null) {
            return null;
        }
        return a >= b ? a : b;
    }
}
