package sunda.support;

import java.util.ArrayList;
import java.util.List;

/** Looks under the wrappers that libraries put around a failure. */
public final class Causes {
    private Causes() {}

    /** A failure and its causes, outermost first, each once even if they form a cycle. */
    public static List<Throwable> of(Throwable failure) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable cause = failure; cause != null && !chain.contains(cause); cause = cause.getCause()) {
            chain.add(cause);
        }
        return chain;
    }
}
