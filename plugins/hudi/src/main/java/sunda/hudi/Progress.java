package sunda.hudi;

import java.util.HashMap;
import java.util.Map;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** A scan's counts and its cancellation. Only {@link #cancel} may come from another thread. */
final class Progress {
    private final Map<String, Long> statistics = new HashMap<>();
    private volatile boolean cancelled;

    void add(String name, long amount) {
        statistics.merge(name, amount, Long::sum);
    }

    Map<String, Long> statistics() {
        return Map.copyOf(statistics);
    }

    void cancel() {
        cancelled = true;
    }

    void checkCancelled() {
        if (cancelled) {
            throw new PluginException(ErrorKind.CANCELLED, "the scan was cancelled");
        }
    }
}
