package sunda.hive.read;

import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.VersionParser;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import sunda.spi.BatchWriter;

/**
 * Reads Parquet with Parquet's own library. Hive's InputFormat costs milliseconds for each file, and passes timestamps
 * through the JVM's zone.
 */
final class ParquetRows implements Rows {
    private final ParquetFileReader file;
    private final FileMetaData metadata;
    private final List<ParquetColumn> fixed = new ArrayList<>();
    private final List<ParquetColumn> varying = new ArrayList<>();
    private final List<Projection.Column> missing = new ArrayList<>();
    private final List<Projection.Column> nested = new ArrayList<>();
    private final MessageType nestedSchema;
    private final Assembler assembler;
    private RecordReader<Object[]> records;
    private long left;

    static Rows open(DataFile data, Projection projection, boolean byPosition, ZoneId zone) throws IOException {
        ParquetFileReader file = ParquetFiles.open(data);
        try {
            if (!projection.columns().isEmpty()) {
                return new ParquetRows(file, projection, byPosition, zone);
            }
            file.close();
            return Rows.counted(file.getRecordCount());
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    private ParquetRows(ParquetFileReader file, Projection projection, boolean byPosition, ZoneId zone) {
        this.file = file;
        metadata = file.getFileMetaData();
        MessageType schema = metadata.getSchema();
        ParquetTimes times = new ParquetTimes(metadata, zone);
        int[] stored = byPosition
                ? Names.byPosition(projection.tableNames(), schema.getFieldCount())
                : Names.byName(projection.tableNames(), ParquetGroups.names(schema));
        List<org.apache.parquet.schema.Type> read = new ArrayList<>();
        List<org.apache.parquet.schema.Type> groups = new ArrayList<>();
        for (Projection.Column column : projection.columns()) {
            if (stored[column.position()] < 0) {
                missing.add(column);
                continue;
            }
            var field = schema.getType(stored[column.position()]);
            read.add(field);
            if (field instanceof PrimitiveType flat && !flat.isRepetition(PrimitiveType.Repetition.REPEATED)) {
                (column.target().hasFixedWidth() ? fixed : varying).add(new ParquetColumn(column, flat, times, zone));
            } else {
                nested.add(column);
                groups.add(field);
            }
        }
        file.setRequestedSchema(new MessageType(schema.getName(), read));
        nestedSchema = new MessageType(schema.getName(), groups);
        assembler = nested.isEmpty() ? null : new Assembler(new ParquetNesting(times, zone));
    }

    @Override
    public int copy(BatchWriter batch, int most) throws IOException {
        while (left == 0) {
            if (!nextRowGroup()) {
                return 0;
            }
        }
        int limit = (int) Math.min(most, left);
        int count = varying.isEmpty() && nested.isEmpty() ? limit : 0;
        for (; count < limit && (count == 0 || !batch.isFull()); count++) {
            for (ParquetColumn column : varying) {
                column.copy(batch, 1);
            }
            Object[] values = records == null ? null : records.read();
            for (int i = 0; i < nested.size(); i++) {
                batch.column(nested.get(i).slot()).appendObject(values[i]);
            }
        }
        for (ParquetColumn column : fixed) {
            column.copy(batch, count);
        }
        for (Projection.Column column : missing) {
            for (int row = 0; row < count; row++) {
                batch.column(column.slot()).appendNull();
            }
        }
        left -= count;
        return count;
    }

    private boolean nextRowGroup() throws IOException {
        PageReadStore rowGroup = file.readNextRowGroup();
        if (rowGroup == null) {
            return false;
        }
        left = rowGroup.getRowCount();
        // Only byte arrays were ever written wrongly, and the version is slow to parse.
        VersionParser.ParsedVersion writer = null;
        for (List<ParquetColumn> columns : List.of(fixed, varying)) {
            for (ParquetColumn column : columns) {
                writer = writer == null && column.holdsBytes() ? writerVersion() : writer;
                column.start(rowGroup, writer);
            }
        }
        if (assembler != null) {
            records = new ColumnIOFactory(metadata.getCreatedBy())
                    .getColumnIO(nestedSchema)
                    .getRecordReader(rowGroup, assembler);
        }
        return true;
    }

    private VersionParser.ParsedVersion writerVersion() {
        try {
            return VersionParser.parse(metadata.getCreatedBy());
        } catch (VersionParser.VersionParseException | RuntimeException unknown) {
            return null;
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private final class Assembler extends RecordMaterializer<Object[]> {
        private final GroupConverter root;
        private Object[] current;

        Assembler(ParquetNesting nesting) {
            root = nesting.members(
                    nestedSchema,
                    IntStream.range(0, nested.size()).toArray(),
                    i -> nested.get(i).target(),
                    values -> current = values);
        }

        @Override
        public Object[] getCurrentRecord() {
            return current;
        }

        @Override
        public GroupConverter getRootConverter() {
            return root;
        }
    }
}
