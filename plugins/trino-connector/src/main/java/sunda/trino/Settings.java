package sunda.trino;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sunda.spelling.Spelling;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/**
 * A user's properties, checked.
 *
 * @param pluginDir the folder of connector folders, relative to the installation
 * @param config what a catalog file of Trino's would hold, beside {@code connector.name}
 */
record Settings(String connector, String pluginDir, Map<String, String> config, boolean pushdown) {
    static final String PREFIX = "trino.";
    private static final String CONNECTOR = "trino.connector.name";
    static final String PLUGIN_DIR = "trino.plugin.dir";
    private static final String PUSHDOWN = "pushdown";
    private static final String DEFAULT_PLUGIN_DIR = "plugins/trino_connectors";

    /** The caller reads the keys in {@code others} itself. */
    static Settings parse(Map<String, String> properties, String... others) {
        List<String> known = new ArrayList<>(List.of(CONNECTOR, PLUGIN_DIR, PUSHDOWN));
        known.addAll(List.of(others));
        Map<String, String> config = new HashMap<>();
        properties.forEach((key, value) -> {
            if (known.contains(key)) {
                return;
            }
            if (!key.startsWith(PREFIX)) {
                throw invalid("unknown property '" + key + "'; did you mean '"
                        + Spelling.nearest(key, known).orElseThrow() + "'? If it is the connector's own, write '"
                        + PREFIX + key + "'");
            }
            config.put(key.substring(PREFIX.length()), value);
        });
        String pushdown = properties.getOrDefault(PUSHDOWN, "true");
        if (!pushdown.equalsIgnoreCase("true") && !pushdown.equalsIgnoreCase("false")) {
            throw invalid("the property '" + PUSHDOWN + "' is '" + pushdown + "', but must be true or false");
        }
        return new Settings(
                required(properties, CONNECTOR),
                properties.getOrDefault(PLUGIN_DIR, DEFAULT_PLUGIN_DIR),
                Map.copyOf(config),
                Boolean.parseBoolean(pushdown));
    }

    static String required(Map<String, String> properties, String key) {
        String value = properties.get(key);
        if (value == null || value.isBlank()) {
            throw invalid("the property '" + key + "' is missing");
        }
        return value;
    }

    private static PluginException invalid(String message) {
        return new PluginException(ErrorKind.INVALID_INPUT, message);
    }

    /** What another process needs to start the same connector. */
    Map<String, String> connectorProperties() {
        Map<String, String> properties = new HashMap<>(Map.of(CONNECTOR, connector, PLUGIN_DIR, pluginDir));
        config.forEach((key, value) -> properties.put(PREFIX + key, value));
        return properties;
    }

    /** Shows no value, since some are secrets. */
    @Override
    public String toString() {
        return connector + config.keySet();
    }
}
