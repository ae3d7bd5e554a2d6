package sunda.maxcompute;

import com.aliyun.odps.table.TableIdentifier;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sunda.spelling.Spelling;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** The checked properties of a catalog, or of one table. Not a record, whose text would show the secret key. */
final class Settings {
    private static final String TABLE = "location";
    private static final String SCHEMA = "mc.schema";
    private static final Set<String> TABLE_KEYS = Set.of(TABLE, SCHEMA);

    final String endpoint;
    final String tunnelEndpoint;
    final String project;
    final String accessKey;
    final String secretKey;

    /** Null asks for signatures of version 2. */
    final String region;

    final String quota;
    final boolean hasSchemas;
    final int connectSeconds;
    final int readSeconds;
    final int sessionSeconds;
    final int retries;
    final boolean splitsByRows;
    final long splitRows;
    final long splitBytes;
    final long blockBytes;

    private final Map<String, String> properties;

    /** The keys that were asked for, which are all that exist. */
    private final List<String> known = new ArrayList<>();

    private Settings(Map<String, String> properties, Set<String> otherKeys) {
        this.properties = Map.copyOf(properties);
        known.addAll(otherKeys);
        endpoint = url("mc.endpoint");
        tunnelEndpoint = url("mc.tunnel_endpoint");
        project = text("mc.default.project", null);
        accessKey = text("mc.access_key", null);
        secretKey = text("mc.secret_key", null);
        region = text("mc.region", null);
        quota = text("mc.quota", "pay-as-you-go");
        hasSchemas = !isFirstOf("mc.enable.namespace.schema", "false", "true");
        connectSeconds = (int) number("mc.connect_timeout", 10, 1, 86_400);
        readSeconds = (int) number("mc.read_timeout", 120, 1, 86_400);
        sessionSeconds = (int) number("mc.session_timeout", 600, 1, 86_400);
        retries = (int) number("mc.retry_count", 4, 0, 100);
        splitsByRows = isFirstOf("mc.split_strategy", "row_count", "byte_size");
        splitRows = number("mc.split_row_count", 1 << 20, 1, Long.MAX_VALUE);
        splitBytes = number("mc.split_byte_size", 256 << 20, 10 << 20, Long.MAX_VALUE);
        blockBytes = number("mc.write_block_size", 16 << 20, 1, 1 << 30);
        for (String key : properties.keySet()) {
            if (!known.contains(key)) {
                throw invalid("unknown property '" + key + "'; did you mean '"
                        + Spelling.nearest(key, known).orElseThrow() + "'?");
            }
        }
        require("mc.endpoint", "the address of the project's region, which ends in /api");
        require("mc.tunnel_endpoint", "the Tunnel address of the project's region, which serves the rows");
        require("mc.default.project", "the project's name");
        require("mc.access_key", "an AccessKey ID");
        require("mc.secret_key", "that AccessKey's secret");
    }

    static Settings ofCatalog(Map<String, String> properties) {
        return new Settings(properties, Set.of());
    }

    static Settings ofTable(Map<String, String> properties) {
        Settings settings = new Settings(properties, TABLE_KEYS);
        settings.require(TABLE, "the table's name");
        return settings;
    }

    /** The schema is null in a project without schemas. */
    Settings withTable(String schema, String table) {
        Map<String, String> more = new HashMap<>(properties);
        more.put(TABLE, table);
        if (schema != null) {
            more.put(SCHEMA, schema);
        }
        return ofTable(more);
    }

    Map<String, String> properties() {
        return properties;
    }

    /** Null in a project without schemas. */
    String schema() {
        return properties.get(SCHEMA);
    }

    String table() {
        return properties.get(TABLE);
    }

    TableIdentifier identifier() {
        return TableIdentifier.of(project, schema() == null ? "default" : schema(), table());
    }

    String tableName() {
        return project + (schema() == null ? "" : "." + schema()) + "." + table();
    }

    private void require(String key, String meaning) {
        if (properties.getOrDefault(key, "").isBlank()) {
            throw invalid("the property '" + key + "' is missing; set it to " + meaning);
        }
    }

    private String text(String key, String fallback) {
        known.add(key);
        String value = properties.get(key);
        return value == null || value.isBlank() ? fallback : value;
    }

    private String url(String key) {
        String value = text(key, null);
        if (value != null && !isPlainUrl(value)) {
            // The value is not repeated, since it may hold a password.
            throw invalid("'" + key + "' must be an http:// or https:// address, without a user or a query");
        }
        return value == null ? null : value.replaceAll("/+$", "");
    }

    private static boolean isPlainUrl(String value) {
        try {
            URI uri = new URI(value);
            return ("http".equals(uri.getScheme()) || "https".equals(uri.getScheme()))
                    && uri.getHost() != null
                    && uri.getUserInfo() == null
                    && uri.getQuery() == null
                    && uri.getFragment() == null;
        } catch (URISyntaxException e) {
            return false;
        }
    }

    /** The first choice is the default. */
    private boolean isFirstOf(String key, String first, String second) {
        String value = text(key, first);
        if (!value.equalsIgnoreCase(first) && !value.equalsIgnoreCase(second)) {
            throw invalid("'" + key + "' must be " + first + " or " + second + ", not '" + value + "'");
        }
        return value.equalsIgnoreCase(first);
    }

    private long number(String key, long fallback, long min, long max) {
        String value = text(key, Long.toString(fallback));
        long number = value.matches("[0-9]{1,18}") ? Long.parseLong(value) : -1;
        if (number < min || number > max) {
            String range = max == Long.MAX_VALUE ? "of at least " + min : "from " + min + " to " + max;
            throw invalid("'" + key + "' must be a whole number " + range + ", not '" + value + "'");
        }
        return number;
    }

    private static PluginException invalid(String message) {
        return new PluginException(ErrorKind.INVALID_INPUT, message);
    }
}
