package sunda.bench.udf;

/** So little work that the loop around it is all that is measured. */
public final class Add {
    public Long evaluate(Long a, Long b) {
        return a == null || b == null ? null : a + b;
    }
}
