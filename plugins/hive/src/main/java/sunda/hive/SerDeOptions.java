package sunda.hive;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sunda.hive.read.Layout;

/** Checks the SerDe parameters among a table's options, since a SerDe ignores those that it does not know. */
final class SerDeOptions {
    private static final List<String> DELIMITERS =
            List.of("field.delim", "serialization.format", "collection.delim", "mapkey.delim", "escape.delim");
    private static final List<String> DELIMITED = join(
            DELIMITERS,
            List.of(
                    "serialization.null.format",
                    "serialization.encoding",
                    "serialization.escape.crlf",
                    "serialization.last.column.takes.rest",
                    "timestamp.formats",
                    "hive.serialization.decode.binary.as.base64",
                    "hive.serialization.extend.nesting.levels",
                    "hive.serialization.extend.additional.nesting.levels"));
    private static final List<String> OF_TEXT_FILES =
            List.of("skip.header.line.count", "skip.footer.line.count", "textinputformat.record.delimiter");
    private static final String MULTI_DELIMIT = "MultiDelimitSerDe";
    private static final Map<String, List<String>> BY_SERDE = Map.of(
            "LazySimpleSerDe",
            DELIMITED,
            "ColumnarSerDe",
            DELIMITED,
            MULTI_DELIMIT,
            DELIMITED,
            "LazyBinaryColumnarSerDe",
            List.of(),
            "OpenCSVSerde",
            List.of("separatorChar", "quoteChar", "escapeChar"),
            "RegexSerDe",
            List.of("input.regex", "input.regex.case.insensitive", "serialization.encoding"),
            "JsonSerDe",
            List.of("timestamp.formats", "json.binary.format", "text.null.empty.line", "text.ignore.extra.fields"),
            "AvroSerDe",
            List.of("avro.schema.literal", "avro.schema.url"),
            "OrcSerde",
            List.of("orc.force.positional.evolution"),
            "ParquetHiveSerDe",
            List.of("parquet.column.index.access"));

    private SerDeOptions() {}

    /**
     * The parameters, spelt as the SerDe spells them. A SerDe that is not Hive's own gets them all as they are.
     *
     * @param otherKeys options that a misspelt one may have meant
     */
    static Map<String, String> check(Layout layout, Map<String, String> given, Collection<String> otherKeys) {
        String serde = layout.serde().substring(layout.serde().lastIndexOf('.') + 1);
        List<String> own = layout.serde().startsWith("org.apache.") ? BY_SERDE.get(serde) : null;
        List<String> known = join(
                own == null ? List.of() : own,
                layout.inputFormat().endsWith(".TextInputFormat") ? OF_TEXT_FILES : List.of());
        Map<String, String> parameters = new HashMap<>();
        given.forEach((spelling, value) -> {
            Optional<String> key =
                    known.stream().filter(spelling::equalsIgnoreCase).findFirst();
            if (key.isEmpty() && (own != null || Layout.isSecret(spelling))) {
                throw UserProperties.unknown(spelling, " of a table with " + serde, join(known, otherKeys));
            }
            if (key.filter(DELIMITERS::contains).isPresent()
                    && !(serde.equals(MULTI_DELIMIT) && key.get().equals("field.delim"))) {
                requireOneByte(key.get(), value);
            }
            UserProperties.putOnce(parameters, key.orElse(spelling), value);
        });
        return parameters;
    }

    /** Hive would take the low byte of the first character, whatever follows. */
    private static void requireOneByte(String key, String value) {
        boolean isNumber = value.matches("-?\\d{1,3}") && Integer.parseInt(value) == (byte) Integer.parseInt(value);
        if (!isNumber && !value.matches("\\p{ASCII}")) {
            throw UserProperties.invalid("'" + key + "' must be one ASCII character or a byte's number, such as 9 for"
                    + " a tab; for longer delimiters set 'serde' to org.apache.hadoop.hive.serde2." + MULTI_DELIMIT);
        }
    }

    private static List<String> join(Collection<String> first, Collection<String> second) {
        List<String> all = new ArrayList<>(first);
        all.addAll(second);
        return List.copyOf(all);
    }
}
