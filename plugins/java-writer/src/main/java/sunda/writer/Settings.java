package sunda.writer;

import static sunda.writer.Errors.invalid;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** The user's properties, checked. */
record Settings(Path location, TextFormat format, boolean header) {
    private static final List<String> KEYS =
            List.of("location", "file_path", "column_separator", "line_delimiter", "header", "null_value");
    private static final Pattern REMOTE = Pattern.compile("(?s)[a-zA-Z][a-zA-Z0-9+.-]+://.*");

    static Settings of(Map<String, String> properties) {
        Map<String, String> given = byKey(properties);
        TextFormat format = new TextFormat(
                Escapes.decode("column_separator", given.getOrDefault("column_separator", ",")),
                Escapes.decode("line_delimiter", given.getOrDefault("line_delimiter", "\n")),
                given.getOrDefault("null_value", "\\N"));
        String header = given.getOrDefault("header", "false");
        if (!header.equalsIgnoreCase("true") && !header.equalsIgnoreCase("false")) {
            throw invalid("'header' is '" + header + "'; set it to true or false");
        }
        return new Settings(path(given.getOrDefault("location", "")), format, Boolean.parseBoolean(header));
    }

    private static Map<String, String> byKey(Map<String, String> properties) {
        Map<String, String> given = new HashMap<>();
        properties.forEach((spelling, value) -> {
            String key = spelling.toLowerCase(Locale.ROOT);
            if (!KEYS.contains(key)) {
                throw invalid("unknown property '" + spelling + "'; the known ones are " + String.join(", ", KEYS));
            }
            key = key.equals("file_path") ? "location" : key;
            String earlier = given.put(key, value);
            if (earlier != null && !earlier.equals(value)) {
                String alias = key.equals("location") ? " (also called 'file_path', and the target of COPY)" : "";
                throw invalid("'" + key + "'" + alias + " has two different values; remove one");
            }
        });
        return given;
    }

    private static Path path(String location) {
        if (location.isEmpty()) {
            throw invalid("'location' is missing; set it to the file to write");
        }
        String path = location;
        if (location.regionMatches(true, 0, "file:", 0, 5)) {
            path = pathOfUrl(location);
        } else if (REMOTE.matcher(location).matches()) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED, "this writer makes only local files; give a path or a file: URL");
        }
        if (path.endsWith("/")) {
            throw invalid(path + " names a folder; add a file name");
        }
        try {
            return Path.of(path).toAbsolutePath();
        } catch (InvalidPathException e) {
            throw new PluginException(
                    ErrorKind.INVALID_INPUT,
                    "'location' is not a valid path; correct it, or use a UTF-8 locale if it is not ASCII",
                    e);
        }
    }

    private static String pathOfUrl(String location) {
        String problem = "'location' is not a URL of the form file:///data/out.csv; correct it, or give a plain path";
        URI url;
        try {
            url = new URI(location.replace(" ", "%20"));
        } catch (URISyntaxException e) {
            throw invalid(problem);
        }
        if (url.isOpaque() || url.getAuthority() != null || url.getQuery() != null || url.getFragment() != null) {
            throw invalid(problem);
        }
        return url.getPath();
    }
}
