package sunda.spi;

import java.nio.file.Path;
import java.util.Map;

/**
 * What another process that has the plugin needs, to load the same function or to scan the same splits.
 *
 * @param properties for the factory there; they may hold secrets
 * @param files more properties, each of which is set there to the path of a copy of its file, under another name. A
 *     file must not change while the function or the plan is open.
 */
public record Portable(Map<String, String> properties, Map<String, Path> files) {
    public Portable {
        properties = Map.copyOf(properties);
        files = Map.copyOf(files);
    }

    /** Shows no value, since some are secrets. */
    @Override
    public String toString() {
        return "Portable" + properties.keySet() + files.keySet();
    }
}
