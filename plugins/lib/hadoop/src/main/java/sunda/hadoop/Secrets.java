package sunda.hadoop;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/** Keeps a configuration's secrets out of the text of failures. Immutable. */
final class Secrets {
    private static final String SECRET_KEY =
            "(?i)(secret|secret.?(access.?)?key|password|token|encryption.key|credential|private.key)$|account\\.key";

    /** A shorter secret is masked only as a whole word, or every message would be unreadable. */
    private static final int SHORTEST_UNMISTAKABLE = 6;

    private final List<Pattern> secrets;

    Secrets(Configuration configuration) {
        secrets = configuration.getValByRegex(SECRET_KEY).values().stream()
                .filter(Objects::nonNull)
                .map(String::strip)
                .filter(secret -> !secret.matches("|true|false"))
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(secret -> secret.length() < SHORTEST_UNMISTAKABLE
                        ? "(?<!\\p{Alnum})" + Pattern.quote(secret) + "(?!\\p{Alnum})"
                        : Pattern.quote(secret))
                .map(Pattern::compile)
                .toList();
    }

    String mask(String text) {
        for (Pattern secret : secrets) {
            text = secret.matcher(text).replaceAll("***");
        }
        return text;
    }

    /** The failure itself when it shows no secret, and otherwise a masked copy of it and of its causes. */
    Throwable mask(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        if (mask(trace.toString()).equals(trace.toString())) {
            return failure;
        }
        List<Throwable> chain = Failures.chain(failure);
        Throwable copy = null;
        for (int i = chain.size() - 1; i >= 0; i--) {
            copy = new IOException(mask(chain.get(i).toString()), copy);
            copy.setStackTrace(chain.get(i).getStackTrace());
        }
        return copy;
    }
}
