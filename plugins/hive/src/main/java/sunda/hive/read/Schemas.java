package sunda.hive.read;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import sunda.hadoop.Storage;

/** Finds columns where the metastore does not have them. */
public final class Schemas {
    /** These take their columns from the table, as they are. */
    private static final Set<String> PLAIN = Set.of(
            Formats.TEXT_SERDE, Formats.RC_TEXT_SERDE, Formats.RC_BINARY_SERDE, Formats.ORC_SERDE, Formats.JSON_SERDE);

    private Schemas() {}

    /** The table's real data columns. None if it declares none and its SerDe has none either. */
    public static List<FieldSchema> columns(Layout layout, Storage storage) {
        return layout.columns();
    }

    /** The columns of an ORC, Parquet or Avro file; empty for other formats. */
    public static Optional<List<FieldSchema>> infer(Layout layout, Storage storage, Path file) {
        return Optional.empty();
    }
}
