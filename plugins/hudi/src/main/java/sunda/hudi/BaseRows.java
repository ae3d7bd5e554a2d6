package sunda.hudi;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.parquet.column.page.PageReadStore;
import sunda.spi.ColumnWriter;

/**
 * A slice without logs, straight from Parquet. Flat columns that are stored as the table's type go from Parquet's
 * column readers to the batch; only the others are assembled into Avro records.
 */
final class BaseRows implements Rows {
    private final TableFolder folder;
    private final Split split;
    private final Schema schema;
    private final List<Column> columns;
    private final Progress progress;
    private ParquetFile file;
    private DirectColumn[] direct;
    private ParquetRecords records;
    private RecordCopier copier;
    private long leftInGroup;

    BaseRows(TableFolder folder, Split split, Schema schema, List<Column> columns, Progress progress) {
        this.folder = folder;
        this.split = split;
        this.schema = schema;
        this.columns = columns;
        this.progress = progress;
    }

    @Override
    public void open() throws IOException {
        Slice.Base base = split.slice().base();
        file = new ParquetFile(split.path(folder, base.name()), folder.storage().configuration(), progress);
        progress.add("base_files", 1);
        Lineage lineage = new SchemaHistory(split).lineage(base.instant());
        List<DirectColumn> flat = new ArrayList<>();
        List<Column> assembled = new ArrayList<>();
        List<String> read = new ArrayList<>();
        for (Column column : columns) {
            direct(column, lineage).ifPresentOrElse(flat::add, () -> assembled.add(column));
            lineage.find(column.field(), file.schema()).ifPresent(stored -> read.add(stored.getName()));
        }
        direct = flat.toArray(DirectColumn[]::new);
        if (!assembled.isEmpty()) {
            records = new ParquetRecords(
                    file.schema(),
                    AvroTypes.record(
                            schema, assembled.stream().map(Column::field).toList()),
                    lineage);
            copier = new RecordCopier(assembled);
        }
        file.select(read);
        for (Bounds bounds : split.bounds()) {
            Schema.Field field = schema.getField(bounds.column());
            direct(new Column(0, field, AvroTypes.of(field.schema())), lineage)
                    .ifPresent(column -> file.skipGroups(column.descriptor(), bounds));
        }
    }

    private Optional<DirectColumn> direct(Column column, Lineage lineage) {
        return lineage.find(column.field(), file.schema())
                .flatMap(stored -> DirectColumn.of(column, stored, file.schema()));
    }

    @Override
    public boolean copyNext(ColumnWriter[] writers) throws IOException {
        if (leftInGroup == 0 && !nextGroup()) {
            return false;
        }
        leftInGroup--;
        for (DirectColumn column : direct) {
            column.copyNext(writers);
        }
        if (records != null) {
            copier.copy(records.next(), writers);
        }
        return true;
    }

    private boolean nextGroup() throws IOException {
        PageReadStore pages = file.nextGroup();
        if (pages == null) {
            return false;
        }
        leftInGroup = pages.getRowCount();
        for (DirectColumn column : direct) {
            column.start(pages, file.writer());
        }
        if (records != null) {
            records.start(pages, file.createdBy());
        }
        return true;
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }
}
