package sunda.spi;

import sunda.spi.internal.SharedCall;

/**
 * Lets a call that opens, lists or plans learn that its query was cancelled. Many queries share the objects of such calls,
 * so those have no {@code cancel} of their own. It works on the thread that the host called, and does nothing elsewhere.
 */
public final class Cancellation {
    private Cancellation() {}

    /** Throws a {@link PluginException} of kind {@link ErrorKind#CANCELLED} once the query is cancelled. */
    public static void check() {
        SharedCall.check();
    }

    /**
     * Runs an action on another thread if the query is cancelled before the current call returns. It may run just after
     * that too, and must be quick. Throws as {@link #check} does.
     */
    public static void onCancel(Runnable action) {
        SharedCall.onCancel(action);
    }
}
