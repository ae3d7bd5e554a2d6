package sunda.bench.udf;

import java.util.Locale;

/** Runs before the measured functions, so that the JIT has seen another string function. */
public final class Upper {
    public String evaluate(String text) {
        return text == null ? null : text.toUpperCase(Locale.ROOT);
    }
}
