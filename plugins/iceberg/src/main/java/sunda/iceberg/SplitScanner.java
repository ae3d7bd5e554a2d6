package sunda.iceberg;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types.NestedField;
import sunda.hadoop.Storage;
import sunda.spi.BatchWriter;
import sunda.spi.Field;
import sunda.spi.Scanner;

/** Reads one split. Opening it touches no storage. It owns its lease of the storage. */
final class SplitScanner implements Scanner {
    private final DataSplit split;
    private final Schema schema;
    private final Storage storage;
    private final TableFiles files;
    private final Map<String, Long> statistics = new HashMap<>();
    private Deletes deletes;
    private Rows rows;
    private long given;

    SplitScanner(DataSplit split, Storage storage) {
        this.split = split;
        this.storage = storage;
        schema = SchemaParser.fromJson(split.schema());
        files = new TableFiles(storage, split.place());
    }

    private List<NestedField> selected() {
        return schema.columns().subList(0, split.width());
    }

    @Override
    public List<Field> columns() {
        return ColumnTypes.fields(selected());
    }

    @Override
    public boolean next(BatchWriter batch) {
        try {
            files.check();
            if (rows == null) {
                rows = open();
            }
            boolean more = rows.fill(batch, split.limit() - given);
            given += batch.rowCount();
            return more && given < split.limit();
        } catch (IOException | RuntimeException e) {
            throw files.failure(e);
        }
    }

    private Rows open() throws IOException {
        StoredFile file =
                files.newInputFile(split.file().location(), split.file().bytes());
        Map<Integer, Object> constants = split.constants(schema);
        Expression filter = Expressions.alwaysTrue();
        if (split.file().format() == FileFormat.PARQUET) {
            ParquetFile parquet = new ParquetFile(file, split, schema, constants);
            if (split.columnar() && split.deletes().isEmpty() && parquet.isColumnar()) {
                statistics.put("columnar_splits", 1L);
                return new ParquetRows(parquet, statistics);
            }
            try (parquet) {
                filter = parquet.filter();
            }
        }
        statistics.put("row_splits", 1L);
        // The readers need a column to count rows by.
        deletes = new Deletes(
                files, split, schema.columns().isEmpty() ? new Schema(MetadataColumns.ROW_POSITION) : schema);
        ReadBuilder<Record, Object> reader =
                FormatModelRegistry.readBuilder(split.file().format(), Record.class, file);
        NameMapping names = split.nameMapping() == null
                ? MappingUtil.create(schema)
                : NameMappingParser.fromJson(split.nameMapping());
        if (split.file().format() == FileFormat.ORC) {
            OrcDefaults.addMissing(file, schema, names, constants);
        }
        reader.withNameMapping(names)
                .project(deletes.requiredSchema())
                .idToConstant(constants)
                .split(split.start(), split.length())
                .filter(filter)
                .reuseContainers();
        return new StructRows(
                deletes.filter(reader.build()),
                selected(),
                IntStream.range(0, split.width()).toArray());
    }

    @Override
    public void cancel() {
        files.cancel();
    }

    @Override
    public Map<String, Long> statistics() {
        statistics.put("file_bytes_read", files.bytesRead());
        if (deletes != null && !split.deletes().isEmpty()) {
            statistics.put("delete_files", (long) split.deletes().size());
            statistics.put("rows_deleted", deletes.counter().get());
        }
        return Map.copyOf(statistics);
    }

    @Override
    public void close() throws IOException {
        try (storage) {
            if (rows != null) {
                rows.close();
            }
        }
    }
}
