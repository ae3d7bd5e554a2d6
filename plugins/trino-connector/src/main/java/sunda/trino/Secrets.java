package sunda.trino;

import com.google.common.base.Throwables;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps the secrets of a connector's properties out of text. They are known by their keys. Immutable. */
final class Secrets {
    private static final String NAME = "(?:password|passwd|passphrase|pwd|secret|token|credentials?|key)";
    private static final Pattern SECRET_KEY = Pattern.compile("(?i)" + NAME + "$");

    /** Group 1 is a secret within a URL. Drivers disagree on what ends one, so every reading counts. */
    private static final List<Pattern> WITHIN_VALUE = Stream.of(
                    NAME + "=([^&]+)", NAME + "=([^;]+)", "//[^/:@]*:([^/]+)@")
            .map(regex -> Pattern.compile(regex, Pattern.CASE_INSENSITIVE))
            .toList();

    /** A shorter secret is masked only where it stands alone, since it may be part of any word. */
    private static final int SHORT = 5;

    private final List<Pattern> secrets;

    Secrets(Map<String, String> config) {
        Set<String> found = new HashSet<>();
        config.forEach((key, value) -> {
            if (SECRET_KEY.matcher(key).find()) {
                found.add(value);
            }
            WITHIN_VALUE.forEach(
                    pattern -> pattern.matcher(value).results().forEach(match -> found.add(match.group(1))));
        });
        secrets = found.stream()
                .filter(secret -> !secret.isBlank())
                .sorted(Comparator.comparingInt(secret -> -secret.length()))
                .map(secret -> (secret.length() > SHORT ? "%s" : "(?<!\\w)%s(?!\\w)").formatted(Pattern.quote(secret)))
                .map(Pattern::compile)
                .toList();
    }

    String mask(String text) {
        for (Pattern secret : secrets) {
            text = secret.matcher(text).replaceAll("***");
        }
        return text;
    }

    /** The failure itself when it shows no secret, and otherwise a masked copy of its chain of causes. */
    Throwable mask(Throwable failure) {
        String shown = Throwables.getStackTraceAsString(failure);
        if (mask(shown).equals(shown)) {
            return failure;
        }
        Throwable copy = null;
        List<Throwable> chain = Throwables.getCausalChain(failure);
        for (int i = chain.size() - 1; i >= 0; i--) {
            copy = new RuntimeException(mask(chain.get(i).toString()), copy);
            copy.setStackTrace(chain.get(i).getStackTrace());
        }
        return copy;
    }
}
