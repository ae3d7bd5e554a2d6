package sunda.conformance;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sunda.spi.Type;

/**
 * One call of a file in {@code samples/}, on one runtime.
 *
 * <p>A line is {@code name(arguments)}, after {@code 2:} or {@code 4:} if only one runtime has the function. An argument
 * is a column of {@link SampleTable} or a literal: {@code 'text'}, {@code 1}, {@code 0.5}, {@code [0.1 0.9]}, {@code
 * NULL}, or {@code @column} for that column's first value.
 */
record Sample(String version, String name, String arguments) {
    static final List<String> VERSIONS = List.of("4", "2");

    private static final Pattern LINE = Pattern.compile("(?:([24]): )?([^(]+)\\((.*)\\)");
    private static final Pattern ARGUMENT = Pattern.compile("'[^']*'|\\[[^]]*]|[^, ]+");

    static List<Sample> read(String file) throws IOException {
        List<Sample> samples = new ArrayList<>();
        for (String line : Files.readAllLines(Folders.MODULE.resolve("samples").resolve(file))) {
            if (line.isBlank() || line.startsWith("#")) {
                continue;
            }
            Matcher call = LINE.matcher(line);
            if (!call.matches()) {
                throw new IOException(file + " has a line that is not a call: " + line);
            }
            for (String version : call.group(1) == null ? VERSIONS : List.of(call.group(1))) {
                samples.add(new Sample(version, call.group(2), call.group(3)));
            }
        }
        return samples;
    }

    Input input() {
        return new Input(
                ARGUMENT.matcher(arguments)
                        .results()
                        .map(MatchResult::group)
                        .map(Sample::column)
                        .toList(),
                SampleTable.ROWS);
    }

    private static Column column(String text) {
        if (text.equals("NULL")) {
            return Column.literal(Type.NULL, null);
        }
        if (text.matches("-?\\d+")) {
            return Column.literal(Type.INT32, Integer.valueOf(text));
        }
        if (text.matches("-?\\d+\\.\\d+")) {
            return Column.literal(Type.FLOAT64, Double.valueOf(text));
        }
        return switch (text.charAt(0)) {
            case '\'' -> Column.literal(Type.STRING, inside(text));
            case '[' ->
                Column.literal(
                        Type.list(Type.FLOAT64),
                        Arrays.stream(inside(text).split(" "))
                                .map(Double::valueOf)
                                .toList());
            case '@' -> {
                Column column = SampleTable.column(text.substring(1));
                yield Column.literal(column.type(), column.get(0));
            }
            default -> SampleTable.column(text);
        };
    }

    private static String inside(String bracketed) {
        return bracketed.substring(1, bracketed.length() - 1);
    }

    @Override
    public String toString() {
        return name + "(" + arguments + ") on Hive " + version;
    }
}
