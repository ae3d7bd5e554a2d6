package sunda.metastore;

import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Where the metastore is and how to talk to it. A server principal is present when it needs Kerberos. */
record MetastoreSettings(List<URI> servers, int timeoutMillis, Optional<String> serverPrincipal) {
    static final String URIS = "hive.metastore.uris";
    static final String TIMEOUT = "hive.metastore.client.socket.timeout";
    static final String SASL = "hive.metastore.sasl.enabled";
    static final String PRINCIPAL = "hive.metastore.kerberos.principal";

    private static final String DORIS_AUTHENTICATION = "hive.metastore.authentication.type";
    private static final String DORIS_PRINCIPAL = "hive.metastore.service.principal";
    private static final int DEFAULT_TIMEOUT_SECONDS = 60;

    /** Hosts may hold underscores, as containers' names do, which URI.getHost refuses. */
    private static final Pattern SERVER = Pattern.compile("thrift://([\\w.-]+|\\[[\\p{XDigit}:.]+]):(\\d{1,5})/?");

    /** The properties go over the site files in {@code merged}, which is changed. */
    static MetastoreSettings read(Map<String, String> properties, Configuration merged) {
        properties.forEach((key, value) -> {
            if (Metastore.takes(key)) {
                merged.set(key, value);
            }
        });
        for (String transport : List.of(
                "hive.metastore.use.SSL",
                "hive.metastore.thrift.framed.transport.enabled",
                "hive.metastore.thrift.compact.protocol.enabled")) {
            if (flag(merged, transport)) {
                throw new PluginException(
                        ErrorKind.UNSUPPORTED, transport + " is not supported; use a plain or Kerberos Thrift port");
            }
        }
        return new MetastoreSettings(servers(merged), timeoutMillis(merged), serverPrincipal(merged));
    }

    static String host(URI server) {
        return server.getAuthority().substring(0, server.getAuthority().lastIndexOf(':'));
    }

    static int port(URI server) {
        return Integer.parseInt(server.getAuthority().substring(host(server).length() + 1));
    }

    private static List<URI> servers(Configuration merged) {
        String listed = merged.getTrimmed(URIS, merged.getTrimmed("metastore.thrift.uris", ""));
        List<URI> servers = Arrays.stream(listed.split(","))
                .map(String::strip)
                .filter(text -> !text.isEmpty())
                .map(MetastoreSettings::server)
                .toList();
        if (servers.isEmpty()) {
            throw invalid("set " + URIS + ", such as thrift://host:9083, as a property or in hive-site.xml");
        }
        return servers;
    }

    private static URI server(String text) {
        try {
            if (SERVER.matcher(text).matches() && port(URI.create(text)) <= 0xFFFF) {
                return URI.create(text);
            }
        } catch (IllegalArgumentException malformed) {
            // The message below says more.
        }
        throw invalid(URIS + " holds '" + text.replaceFirst("//.*@", "//***@") + "'; write thrift://host:port");
    }

    private static int timeoutMillis(Configuration merged) {
        String text = merged.getTrimmed(TIMEOUT, Integer.toString(DEFAULT_TIMEOUT_SECONDS));
        try {
            long millis = merged.getTimeDurationHelper(
                    TIMEOUT, text.replaceFirst("(?i)(?<=\\d)\\s*(ms|s|m|h)[a-z]*$", "$1"), TimeUnit.MILLISECONDS);
            millis = text.matches("\\d+") ? TimeUnit.SECONDS.toMillis(millis) : millis;
            if (millis > 0) {
                return (int) Math.min(millis, Integer.MAX_VALUE);
            }
        } catch (NumberFormatException malformed) {
            // The message below says more.
        }
        throw invalid(TIMEOUT + " must be a positive time, such as 60, 60s or 500ms, not '" + text + "'");
    }

    private static Optional<String> serverPrincipal(Configuration merged) {
        if (!flag(merged, SASL) && !merged.getTrimmed(DORIS_AUTHENTICATION, "").equalsIgnoreCase("kerberos")) {
            return Optional.empty();
        }
        String principal = merged.getTrimmed(DORIS_PRINCIPAL, merged.getTrimmed(PRINCIPAL, ""));
        if (!principal.matches("[^/@]+/[^/@]+@[^/@]+")) {
            throw invalid("a metastore with Kerberos needs " + PRINCIPAL + ", such as hive/_HOST@EXAMPLE.COM");
        }
        if (!merged.getTrimmed("hadoop.security.authentication").equalsIgnoreCase("kerberos")) {
            throw invalid("a metastore with Kerberos needs hadoop.security.authentication = kerberos,"
                    + " hadoop.kerberos.principal and hadoop.kerberos.keytab");
        }
        return Optional.of(principal);
    }

    private static boolean flag(Configuration merged, String key) {
        String value = merged.getTrimmed(key, "false");
        if (!value.matches("(?i)true|false")) {
            throw invalid(key + " must be true or false, not '" + value + "'");
        }
        return Boolean.parseBoolean(value);
    }

    private static PluginException invalid(String message) {
        return new PluginException(ErrorKind.INVALID_INPUT, message);
    }
}
