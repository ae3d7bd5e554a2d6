package sunda.hive;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import sunda.hadoop.Storage;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Table formats whose folders also hold replaced and uncommitted files, so that reading them all gives wrong rows. */
enum OtherFormat {
    ICEBERG("an Iceberg table", "read it with the iceberg plugin", "iceberg"),
    PAIMON("a Paimon table", "read it with the paimon plugin", "paimon"),
    HUDI("a Hudi table", "read it with the hudi plugin", "hudi", "hoodie"),
    DELTA("a Delta Lake table", "no plugin reads Delta Lake, so copy it to a plain Parquet table", "delta"),
    SPARK_STREAM("the output of a Spark stream", "only Spark knows its committed files, so copy it to a plain table");

    private final String description;
    private final String remedy;
    private final List<String> words;

    OtherFormat(String description, String remedy, String... words) {
        this.description = description;
        this.remedy = remedy;
        this.words = List.of(words);
    }

    PluginException refusal(String table) {
        return new PluginException(ErrorKind.UNSUPPORTED, table + " is " + description + "; " + remedy);
    }

    /** The format that a class, a Spark provider or a table type belongs to. */
    static Optional<OtherFormat> named(String name) {
        List<String> parts = List.of(name.toLowerCase(Locale.ROOT).split("\\."));
        return Stream.of(values())
                .filter(format -> format.words.stream().anyMatch(parts::contains))
                .findFirst();
    }

    /** Gives the location's status, unless it is a folder with such a format's metadata. */
    static FileStatus refuseAt(Storage storage, String location, String table) throws IOException {
        Path path = storage.path(location);
        FileSystem files = path.getFileSystem(storage.configuration());
        FileStatus status = files.getFileStatus(path);
        Optional<OtherFormat> format = status.isDirectory() ? in(files, path) : Optional.empty();
        if (format.isPresent()) {
            throw format.get().refusal(table);
        }
        return status;
    }

    /** Looks for each format's metadata by name, since the folder may be too large to list. */
    private static Optional<OtherFormat> in(FileSystem files, Path folder) throws IOException {
        if (files.exists(new Path(folder, ".hoodie")) || files.exists(new Path(folder, ".hoodie_partition_metadata"))) {
            return Optional.of(HUDI);
        } else if (files.exists(new Path(folder, "_delta_log"))) {
            return Optional.of(DELTA);
        } else if (files.exists(new Path(folder, "_spark_metadata"))) {
            return Optional.of(SPARK_STREAM);
        } else if (holds(files, new Path(folder, "metadata"), ".*\\.metadata\\.json(\\.gz)?")) {
            return Optional.of(ICEBERG);
        } else if (holds(files, new Path(folder, "schema"), "schema-\\d+")) {
            return Optional.of(PAIMON);
        }
        return Optional.empty();
    }

    private static boolean holds(FileSystem files, Path folder, String pattern) throws IOException {
        try {
            return files.listStatus(folder, entry -> entry.getName().matches(pattern)).length > 0;
        } catch (FileNotFoundException missing) {
            return false;
        }
    }
}
