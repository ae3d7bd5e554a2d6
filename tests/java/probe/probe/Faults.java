package probe;

import java.util.Map;

/** Throws or waits at the step that the properties name. */
final class Faults {
    private Faults() {}

    static void at(String step, Map<String, String> properties) {
        if (step.equals(properties.get("runtime_in"))) {
            throw new IllegalStateException("boom in " + step + properties.getOrDefault("password", ""));
        }
        if (step.equals(properties.get("error_in"))) {
            throw new AssertionError("boom in " + step);
        }
        if (step.equals(properties.get("sleep_in"))) {
            try {
                Thread.sleep(Long.parseLong(properties.get("sleep_ms")));
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
