package sunda.bench.lake;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** The table's Parquet files. Each is named by the ids it holds, and gets that name only when it is complete. */
record TableFiles(Path folder, int partitions, int files, int rows) {
    private static final MessageType SCHEMA =
            MessageTypeParser.parseMessageType("message row { optional int64 id; optional binary name (STRING); }");

    Path partition(int part) {
        return folder.resolve("part=" + part);
    }

    void write() throws IOException {
        Files.createDirectories(folder);
        IntStream.range(0, partitions).parallel().forEach(part -> {
            try {
                write(part);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private void write(int part) throws IOException {
        Path directory = Files.createDirectories(partition(part));
        Map<String, Long> missing = new LinkedHashMap<>();
        for (int file = 0; file < files; file++) {
            long first = ((long) part * files + file) * rows;
            missing.put("ids-" + file + "-" + first + "-" + rows + ".parquet", first);
        }
        // Files from a run with other counts would add rows.
        try (DirectoryStream<Path> present = Files.newDirectoryStream(directory, "ids-*.parquet")) {
            for (Path file : present) {
                if (missing.remove(file.getFileName().toString()) == null) {
                    Files.delete(file);
                }
            }
        }
        Path unfinished = directory.resolve(".unfinished");
        for (Map.Entry<String, Long> file : missing.entrySet()) {
            Files.write(unfinished, content(file.getValue()));
            Files.move(unfinished, directory.resolve(file.getKey()), StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private byte[] content(long first) throws IOException {
        InMemory file = new InMemory();
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(file)
                .withConf(new PlainParquetConfiguration())
                .withType(SCHEMA)
                .withDictionaryEncoding(false)
                // Each writer allocates buffers of this size.
                .withPageSize((int) Math.min(1 << 20, 1024 + 16L * rows))
                .build()) {
            for (long id = first; id < first + rows; id++) {
                writer.write(new SimpleGroup(SCHEMA).append("id", id).append("name", "n" + id));
            }
        }
        return file.bytes.toByteArray();
    }

    private static final class InMemory extends PositionOutputStream implements OutputFile {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        @Override
        public long getPos() {
            return bytes.size();
        }

        @Override
        public void write(int value) {
            bytes.write(value);
        }

        @Override
        public void write(byte[] values, int offset, int length) {
            bytes.write(values, offset, length);
        }

        @Override
        public PositionOutputStream create(long blockSize) {
            return this;
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSize) {
            return this;
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }
    }
}
