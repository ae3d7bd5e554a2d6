package sunda.iceberg;

import java.io.Closeable;
import java.util.List;
import java.util.Optional;

/** Where a catalog finds its tables. Many threads may use it at once. */
interface Directory extends Closeable {
    List<String> schemas();

    List<String> tables(String schema);

    /** Reads a table's current metadata. Nothing is cached, so each statement sees the latest commit. */
    Optional<TableState> load(String schema, String name);
}
