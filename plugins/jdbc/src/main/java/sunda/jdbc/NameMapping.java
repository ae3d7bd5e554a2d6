package sunda.jdbc;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The names that the host sees for the database's: {@code lower_case_meta_names} and {@code meta_names_mapping}.
 *
 * @param renamed by the remote path: a schema, perhaps a table, and perhaps a column
 */
record NameMapping(boolean lowerCase, Map<List<String>, String> renamed) {
    private static final List<String> SECTIONS = List.of("databases", "tables", "columns");
    private static final List<String> PATH = List.of("remoteDatabase", "remoteTable", "remoteColumn");

    static NameMapping of(JdbcProperties properties) {
        return new NameMapping(
                properties.flag(Key.LOWER_CASE_META_NAMES, false),
                properties
                        .present(Key.META_NAMES_MAPPING)
                        .map(NameMapping::parse)
                        .orElse(Map.of()));
    }

    private static Map<List<String>, String> parse(String text) {
        Map<List<String>, String> renamed = new HashMap<>();
        try (JsonParser json = new JsonFactory().createParser(text)) {
            require(json.nextToken() == JsonToken.START_OBJECT);
            for (String section; (section = json.nextFieldName()) != null; ) {
                require(SECTIONS.contains(section) && json.nextToken() == JsonToken.START_ARRAY);
                List<String> keys = PATH.subList(0, SECTIONS.indexOf(section) + 1);
                while (json.nextToken() == JsonToken.START_OBJECT) {
                    Map<String, String> entry = new HashMap<>();
                    for (String key; (key = json.nextFieldName()) != null; ) {
                        require(json.nextToken() == JsonToken.VALUE_STRING);
                        entry.put(key, json.getText());
                    }
                    String local = entry.remove("mapping");
                    require(local != null && entry.keySet().equals(Set.copyOf(keys)));
                    require(renamed.put(keys.stream().map(entry::get).toList(), local) == null);
                }
                require(json.currentToken() == JsonToken.END_ARRAY);
            }
            require(json.nextToken() == null);
        } catch (IOException e) {
            require(false);
        }
        return renamed;
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw Errors.invalid("property 'meta_names_mapping' must be a JSON object with some of the arrays "
                    + SECTIONS + ", whose entries have \"mapping\" and the first one, two or three of " + PATH
                    + ", and rename nothing twice");
        }
    }

    boolean changesNothing() {
        return !lowerCase && renamed.isEmpty();
    }

    /** The remote names in their order, by their local ones. Those that lower case would merge keep their case. */
    Map<String, String> byLocalName(List<String> parent, List<String> remoteNames) {
        Map<String, Long> claims = remoteNames.stream()
                .collect(Collectors.groupingBy(
                        name -> explicit(parent, name).orElse(folded(name)), Collectors.counting()));
        Map<String, String> names = new LinkedHashMap<>();
        for (String remote : remoteNames) {
            String local =
                    explicit(parent, remote).orElseGet(() -> claims.get(folded(remote)) > 1 ? remote : folded(remote));
            String other = names.put(local, remote);
            if (other != null) {
                throw Errors.invalid("'" + other + "' and '" + remote + "' would both be named '" + local
                        + "'; change 'meta_names_mapping'");
            }
        }
        return names;
    }

    private Optional<String> explicit(List<String> parent, String name) {
        return Optional.ofNullable(
                renamed.get(Stream.concat(parent.stream(), Stream.of(name)).toList()));
    }

    private String folded(String name) {
        return lowerCase ? name.toLowerCase(Locale.ROOT) : name;
    }
}
