package sunda.writer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import sunda.spi.Field;
import sunda.spi.Plugin;
import sunda.spi.Type;
import sunda.spi.WriteContext;
import sunda.spi.Writer;
import sunda.testkit.TestBatch;

/** Uses the plugin as the host does, in an empty folder. */
abstract class WriterFixture {
    static final List<Field> ONE_STRING = List.of(new Field("a", Type.STRING));
    static final List<Field> TWO_STRINGS = List.of(new Field("a", Type.STRING), new Field("b", Type.STRING));

    @TempDir
    Path folder;

    static Writer open(Map<String, String> properties, List<Field> columns) throws Exception {
        Plugin plugin = ServiceLoader.load(Plugin.class).findFirst().orElseThrow();
        return plugin.writers().stream()
                .filter(factory -> factory.name().equals("local-file"))
                .findFirst()
                .orElseThrow()
                .open(new WriteContext(properties, columns));
    }

    static Writer open(Object location) throws Exception {
        return open(Map.of("location", location.toString()), ONE_STRING);
    }

    static void write(Writer writer, String value) throws Exception {
        try (TestBatch batch = TestBatch.of(ONE_STRING, List.of(List.of(value)))) {
            writer.write(batch.reader());
        }
    }

    static void commit(Object location, String value) throws Exception {
        try (Writer writer = open(location)) {
            write(writer, value);
            writer.commit();
        }
    }

    /** The file that these rows make. */
    String text(Map<String, String> properties, List<Field> columns, List<? extends List<?>> rows) throws Exception {
        Path file = folder.resolve("out.csv");
        Map<String, String> all = new HashMap<>(properties);
        all.put("location", file.toString());
        try (Writer writer = open(all, columns)) {
            for (int start = 0; start < rows.size(); start += 50) {
                try (TestBatch batch = TestBatch.of(columns, rows.subList(start, Math.min(start + 50, rows.size())))) {
                    writer.write(batch.reader());
                }
            }
            writer.commit();
        }
        return Files.readString(file);
    }

    List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }
}
