package sunda.trino;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sunda.support.Secrets;

/** Finds the secrets among a connector's properties, by their keys. */
final class ConfigSecrets {
    private static final String NAME = "(?:password|passwd|passphrase|pwd|secret|token|credentials?|key)";
    private static final Pattern SECRET_KEY = Pattern.compile("(?i)" + NAME + "$");

    /** Group 1 is a secret within a URL. Drivers disagree on what ends one, so every reading counts. */
    private static final List<Pattern> WITHIN_VALUE = Stream.of(
                    NAME + "=([^&]+)", NAME + "=([^;]+)", "//[^/:@]*:([^/]+)@")
            .map(regex -> Pattern.compile(regex, Pattern.CASE_INSENSITIVE))
            .toList();

    private ConfigSecrets() {}

    static Secrets of(Map<String, String> config) {
        Set<String> found = new HashSet<>();
        config.forEach((key, value) -> {
            if (SECRET_KEY.matcher(key).find()) {
                found.add(value);
            }
            WITHIN_VALUE.forEach(
                    pattern -> pattern.matcher(value).results().forEach(match -> found.add(match.group(1))));
        });
        return new Secrets(found);
    }
}
