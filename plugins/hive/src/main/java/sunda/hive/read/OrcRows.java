package sunda.hive.read;

import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;
import sunda.spi.BatchWriter;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Reads ORC a vector at a time, with the file's own schema. */
final class OrcRows implements Rows {
    /** Only read. ORC looks up dozens of settings for each file, and its defaults serve. */
    private static final Configuration SETTINGS = new Configuration(false);

    private static final List<String> TRANSACTIONAL =
            List.of("operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row");

    /** @param vector null if the file lacks the column */
    private record Column(int slot, ColumnVector vector, OrcVectors.Copier copier) {}

    private final List<Column> fixed = new ArrayList<>();
    private final List<Column> varying = new ArrayList<>();
    private final Reader file;
    private final VectorizedRowBatch vectors;
    private final RecordReader reader;
    private int position;

    static Reader openFile(FileSystem fileSystem, DataFile data) throws IOException {
        return OrcFile.createReader(
                data.path(),
                OrcFile.readerOptions(SETTINGS)
                        .filesystem(fileSystem)
                        .maxLength(data.part().fileLength())
                        .useUTCTimestamp(true)
                        .convertToProlepticGregorian(true));
    }

    /** @param positional as {@link Names#inOrc} takes it */
    static Rows open(DataFile data, Projection projection, String positional, ZoneId zone) throws IOException {
        FileSystem fileSystem = data.verified();
        Reader file = openFile(fileSystem, data);
        try {
            requirePlain(file);
            if (!projection.columns().isEmpty() && file.getNumberOfRows() > 0) {
                return new OrcRows(fileSystem, data, file, projection, new OrcVectors(positional, zone));
            }
            file.close();
            return Rows.counted(file.getStripes().stream()
                    .filter(stripe -> stripe.getOffset() >= data.part().start() && stripe.getOffset() < data.end())
                    .mapToLong(stripe -> stripe.getNumberOfRows())
                    .sum());
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    static void requirePlain(Reader file) {
        if (file.getSchema().getCategory() != TypeDescription.Category.STRUCT) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED, "its rows are no structs, so it has no columns; rewrite it");
        } else if (file.getSchema().getFieldNames().equals(TRANSACTIONAL)) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED, "it belongs to a transactional table; copy the table to one that is not");
        } else if (file.getColumnEncryptionKeys().length > 0) {
            throw new PluginException(ErrorKind.UNSUPPORTED, "it has encrypted columns; copy the table to one without");
        }
    }

    private OrcRows(FileSystem fileSystem, DataFile data, Reader file, Projection projection, OrcVectors copiers)
            throws IOException {
        this.file = file;
        TypeDescription schema = file.getSchema();
        vectors = schema.createRowBatch((int) Math.min(VectorizedRowBatch.DEFAULT_SIZE, file.getNumberOfRows()));
        int[] stored = copiers.match(projection.tableNames(), schema);
        boolean[] included = new boolean[schema.getMaximumId() + 1];
        included[0] = true;
        for (Projection.Column column : projection.columns()) {
            int index = stored[column.position()];
            if (index < 0) {
                fixed.add(new Column(column.slot(), null, OrcVectors.MISSING));
                continue;
            }
            TypeDescription type = schema.getChildren().get(index);
            Arrays.fill(included, type.getId(), type.getMaximumId() + 1, true);
            (column.target().hasFixedWidth() ? fixed : varying)
                    .add(new Column(column.slot(), vectors.cols[index], copiers.of(type, column.target())));
        }
        reader = file.rows(file.options()
                .include(included)
                .range(data.part().start(), data.part().length())
                .dataReader(new OrcStripes(fileSystem, data.path(), file)));
    }

    @Override
    public int copy(BatchWriter batch, int most) throws IOException {
        if (position == vectors.size) {
            position = 0;
            if (!reader.nextBatch(vectors)) {
                vectors.size = 0;
                return 0;
            }
        }
        int limit = Math.min(most, vectors.size - position);
        int count = varying.isEmpty() ? limit : 0;
        for (; count < limit && (count == 0 || !batch.isFull()); count++) {
            for (Column column : varying) {
                column.copier().copy(column.vector(), position + count, batch.column(column.slot()));
            }
        }
        for (Column column : fixed) {
            column.copier().copy(column.vector(), position, count, batch.column(column.slot()));
        }
        position += count;
        return count;
    }

    @Override
    public void close() throws IOException {
        try (file) {
            reader.close();
        }
    }
}
