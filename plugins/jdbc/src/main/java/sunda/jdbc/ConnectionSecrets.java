package sunda.jdbc;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sunda.support.Secrets;

/** Keeps a connection's secrets out of the text of failures: drivers like to quote the URL. Immutable. */
final class ConnectionSecrets {
    private static final String SECRET_KEY = "(?i)(?:pass(?:word|wd|phrase)?|pwd|secret|token|key)\\d?\\s*=";

    /** Group 1 is the secret. Drivers disagree on what ends a value, so every reading counts. */
    private static final List<Pattern> IN_URL = Stream.of(
                    SECRET_KEY + "\\{((?:[^}]|}})*)}",
                    SECRET_KEY + "([^;]*)",
                    SECRET_KEY + "([^&]*)",
                    SECRET_KEY + "([^;&,)]*)",
                    "//[^/:@;?]*:([^/]*)@",
                    "^jdbc:\\w+:\\w+:[^/:@]+/\"?([^/]*?)\"?@")
            .map(Pattern::compile)
            .toList();

    /** Catches a URL that the driver escaped before quoting it. */
    private static final Pattern ASSIGNMENT = Pattern.compile("(?i)((?:password|passwd|pwd)=)[^;&\\s]+");

    private final Secrets secrets;

    ConnectionSecrets(ConnectionSettings settings) {
        Set<String> found = new HashSet<>();
        settings.password().ifPresent(found::add);
        for (Pattern pattern : IN_URL) {
            pattern.matcher(settings.url()).results().forEach(match -> {
                found.add(match.group(1));
                found.add(decoded(match.group(1)));
            });
        }
        secrets = new Secrets(found);
    }

    private static String decoded(String text) {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return text;
        }
    }

    String mask(String text) {
        return ASSIGNMENT.matcher(secrets.mask(text)).replaceAll("$1***");
    }

    /** The failure itself when it shows no secret, and otherwise a masked copy of it and of its causes, with their SQL states. */
    Throwable mask(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        String text = trace + "\n" + failure.getMessage();
        return mask(text).equals(text) ? failure : copy(failure, Collections.newSetFromMap(new IdentityHashMap<>()));
    }

    private SQLException copy(Throwable failure, Set<Throwable> seen) {
        if (failure == null || !seen.add(failure)) {
            return null;
        }
        String state = failure instanceof SQLException sql ? sql.getSQLState() : null;
        SQLException copy = new SQLException(mask(failure.toString()), state, copy(failure.getCause(), seen));
        copy.setStackTrace(failure.getStackTrace());
        return copy;
    }
}
