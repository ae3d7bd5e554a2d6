package sunda.hadoop;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Turns the S3 properties of Doris, Paimon and Iceberg into S3A's. */
final class S3Settings {
    private static final String S3A = "fs.s3a.";
    private static final String PER_BUCKET = S3A + "bucket.";
    private static final String ACCESS_KEY = S3A + "access.key";
    private static final String SECRET_KEY = S3A + "secret.key";
    private static final String SESSION_TOKEN = S3A + "session.token";
    private static final String PATH_STYLE = S3A + "path.style.access";
    private static final String PROVIDER = S3A + "aws.credentials.provider";

    /** The first spelling is Doris's. */
    private record Option(String target, List<String> spellings) {
        Option(String target, String... spellings) {
            this(target, List.of(spellings));
        }
    }

    private static final List<Option> OPTIONS = List.of(
            new Option(S3A + "endpoint", "s3.endpoint"),
            new Option(S3A + "endpoint.region", "s3.region"),
            new Option(ACCESS_KEY, "s3.access_key", "s3.access-key", "s3.access-key-id"),
            new Option(SECRET_KEY, "s3.secret_key", "s3.secret-key", "s3.secret-access-key"),
            new Option(SESSION_TOKEN, "s3.session_token", "s3.session-token"),
            new Option(PATH_STYLE, "use_path_style", "s3.path.style.access", "s3.path-style-access"),
            new Option(S3A + "connection.maximum", "s3.connection.maximum"),
            new Option(S3A + "connection.establish.timeout", "s3.connection.timeout"),
            new Option(S3A + "connection.timeout", "s3.connection.request.timeout"));

    /** Every setting through which S3A could come by another identity. */
    private static final List<String> CREDENTIAL_SOURCES = List.of(
            ACCESS_KEY,
            SECRET_KEY,
            SESSION_TOKEN,
            PROVIDER,
            S3A + "delegation.token.binding",
            S3A + "security.credential.provider.path",
            "hadoop.security.credential.provider.path");

    private S3Settings() {}

    static boolean takes(String key) {
        return key.startsWith("s3.") || key.equals("use_path_style");
    }

    static Map<String, String> translate(Map<String, String> properties) {
        Map<String, String> translated = new HashMap<>();
        properties.forEach((key, value) -> {
            if (!takes(key)) {
                return;
            }
            Option option = option(key);
            if (option.target().equals(PATH_STYLE) && !value.matches("(?i)true|false")) {
                throw invalid(key + " must be true or false, not '" + value + "'");
            }
            String other = translated.put(option.target(), value);
            if (other != null && !other.equals(value)) {
                throw invalid(String.join(", ", option.spellings()) + " mean the same; give only one");
            }
        });
        return translated;
    }

    /** A misspelt key would otherwise send requests to Amazon, or sign them as the machine. */
    private static Option option(String key) {
        for (Option option : OPTIONS) {
            if (option.spellings().contains(key)) {
                return option;
            }
        }
        String known = OPTIONS.stream().map(option -> option.spellings().get(0)).collect(Collectors.joining(", "));
        throw invalid("unknown property '" + key + "'; use " + known + ", or one of Hadoop's fs.s3a.* properties");
    }

    /** Takes out of the lower layers whatever S3A would prefer to the catalog's own properties, or mix with them. */
    static void putCatalogFirst(Map<String, String> own, Map<String, String> lower) {
        boolean hasKeys = has(own, ACCESS_KEY);
        if (hasKeys != has(own, SECRET_KEY) || has(own, SESSION_TOKEN) && !hasKeys) {
            throw invalid("give both s3.access_key and s3.secret_key, or neither; s3.session_token needs both");
        }
        Set<String> overridden = new HashSet<>(own.keySet());
        if (hasKeys) {
            overridden.addAll(CREDENTIAL_SOURCES);
        }
        lower.keySet().removeIf(key -> overridden.stream().anyMatch(option -> sets(key, option)));
        if (hasKeys) {
            String kind = has(own, SESSION_TOKEN) ? "Temporary" : "Simple";
            lower.put(PROVIDER, "org.apache.hadoop.fs.s3a." + kind + "AWSCredentialsProvider");
        }
    }

    /** Whether a key is the option, or its form for one bucket. */
    private static boolean sets(String key, String option) {
        return key.equals(option)
                || key.startsWith(PER_BUCKET)
                        && option.startsWith(S3A)
                        && key.endsWith("." + option.substring(S3A.length()));
    }

    private static boolean has(Map<String, String> properties, String key) {
        return !properties.getOrDefault(key, "").isBlank();
    }

    private static PluginException invalid(String message) {
        return new PluginException(ErrorKind.INVALID_INPUT, message);
    }
}
