package sunda.paimon;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.Path;
import org.apache.paimon.globalindex.IndexedSplit;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.schema.SchemaManager;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.table.source.SplitSerializer;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/**
 * What one scanner reads; the host's split. It names the schema and does not hold it, since a table's options may be secrets.
 *
 * @param snapshot as JSON; null unless the scanner lists what it reads, and there is one
 * @param systemTable null for the table's own rows
 * @param split Paimon's; null when the scanner lists what it reads
 * @param predicate null when there is none
 */
record Task(
        String location,
        String branch,
        long schemaId,
        String snapshot,
        String systemTable,
        String[] columns,
        long limit,
        byte[] split,
        Predicate predicate)
        implements Serializable {
    private static final ObjectInputFilter CLASSES = ObjectInputFilter.Config.createFilter(String.join(
            ";",
            Task.class.getName(),
            "org.apache.paimon.predicate.*",
            "org.apache.paimon.types.*",
            "java.lang.*",
            "java.util.ArrayList",
            "java.util.Arrays$ArrayList",
            "java.util.Collections$SingletonList",
            "java.util.CollSer",
            "java.util.ImmutableCollections$*",
            "!*"));

    static Task of(Source source, List<String> columns, long limit, Split split, Predicate predicate)
            throws IOException {
        return create(source, null, columns, limit, SplitSerializer.serialize(split), predicate);
    }

    /** For the system tables whose splits have no form as bytes, and for a reader without a plan. */
    static Task whole(Source source, List<String> columns, long limit) {
        return create(source, source.state().snapshot().map(Snapshot::toJson).orElse(null), columns, limit, null, null);
    }

    private static Task create(
            Source source, String snapshot, List<String> columns, long limit, byte[] split, Predicate predicate) {
        TableState state = source.state();
        return new Task(
                state.location().toString(),
                state.branch(),
                state.schema().id(),
                snapshot,
                source.systemTable(),
                columns.toArray(String[]::new),
                limit,
                split,
                predicate);
    }

    /** Empty for a split of metadata. */
    static Optional<DataSplit> filesOf(Split split) {
        if (split instanceof IndexedSplit indexed) {
            return Optional.of(indexed.dataSplit());
        }
        return split instanceof DataSplit data ? Optional.of(data) : Optional.empty();
    }

    Source source(FileIO files) {
        Path path = new Path(location);
        TableSchema schema = new SchemaManager(files, path, branch).schema(schemaId);
        return new Source(
                new TableState(
                        path, branch, schema, Optional.ofNullable(snapshot).map(Snapshot::fromJson)),
                systemTable);
    }

    byte[] encode() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(this);
        }
        return bytes.toByteArray();
    }

    static Task decode(byte[] bytes) {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            in.setObjectInputFilter(CLASSES);
            return (Task) in.readObject();
        } catch (IOException | ClassNotFoundException | ClassCastException e) {
            throw new PluginException(
                    ErrorKind.INVALID_INPUT, "the split is not one that this version of the paimon plugin planned", e);
        }
    }
}
