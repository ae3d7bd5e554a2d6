package sunda.support;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** Keeps known values out of the text of failures. Immutable. */
public final class Secrets {
    /** A shorter secret is masked only as a whole word, or every message would be unreadable. */
    private static final int SHORTEST_UNMISTAKABLE = 6;

    private final List<Pattern> secrets;

    /** Blank values are passed over. */
    public Secrets(Collection<String> values) {
        secrets = values.stream()
                .filter(secret -> !secret.isBlank())
                // One secret may hold another.
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(secret -> secret.length() < SHORTEST_UNMISTAKABLE
                        ? "(?<!\\p{Alnum})" + Pattern.quote(secret) + "(?!\\p{Alnum})"
                        : Pattern.quote(secret))
                .map(Pattern::compile)
                .toList();
    }

    public String mask(String text) {
        for (Pattern secret : secrets) {
            text = secret.matcher(text).replaceAll("***");
        }
        return text;
    }

    /** The failure itself when it shows no secret, and otherwise a masked copy of it and of its causes. */
    public Throwable mask(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        if (mask(trace.toString()).equals(trace.toString())) {
            return failure;
        }
        List<Throwable> chain = Causes.of(failure);
        Throwable copy = null;
        for (int i = chain.size() - 1; i >= 0; i--) {
            copy = new RuntimeException(mask(chain.get(i).toString()), copy);
            copy.setStackTrace(chain.get(i).getStackTrace());
        }
        return copy;
    }
}
