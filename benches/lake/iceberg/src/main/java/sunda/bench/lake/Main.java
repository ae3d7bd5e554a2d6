package sunda.bench.lake;

import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** A Hadoop table of Parquet files, read with Iceberg's generic reader. */
public final class Main extends Baseline {
    private static final long ROWS_PER_FILE = 1_000_000;
    private static final Schema SCHEMA = new Schema(
            NestedField.required(1, "id", Types.LongType.get()),
            NestedField.required(2, "quantity", Types.IntegerType.get()),
            NestedField.optional(3, "score", Types.DoubleType.get()),
            NestedField.required(4, "name", Types.StringType.get()),
            NestedField.optional(5, "note", Types.StringType.get()),
            NestedField.required(6, "day", Types.DateType.get()),
            NestedField.required(7, "active", Types.BooleanType.get()));

    private final HadoopTables tables = new HadoopTables(new Configuration());

    private Main() {}

    public static void main(String[] arguments) throws Exception {
        new Main().run(arguments);
    }

    @Override
    protected void write(Path folder, long rows) throws IOException {
        Table table = tables.create(SCHEMA, folder.toAbsolutePath().toString());
        AppendFiles append = table.newAppend();
        for (long from = 0; from < rows; from += ROWS_PER_FILE) {
            append.appendFile(writeFile(table, from, Math.min(rows, from + ROWS_PER_FILE)));
        }
        append.commit();
    }

    private static DataFile writeFile(Table table, long from, long to) throws IOException {
        DataWriter<Record> writer = new GenericFileWriterFactory.Builder(table)
                .build()
                .newDataWriter(
                        OutputFileFactory.builderFor(table, 0, from).build().newOutputFile(), table.spec(), null);
        try (writer) {
            Record record = GenericRecord.create(SCHEMA);
            for (long n = from; n < to; n++) {
                Row row = Row.number(n);
                record.set(0, row.id());
                record.set(1, row.quantity());
                record.set(2, row.score());
                record.set(3, row.name());
                record.set(4, row.note());
                record.set(5, LocalDate.ofEpochDay(row.day()));
                record.set(6, row.active());
                writer.write(record);
            }
        }
        return writer.toDataFile();
    }

    @Override
    protected void scan(Path folder, Cells cells) throws IOException {
        Table table = tables.load(folder.toAbsolutePath().toString());
        try (CloseableIterable<Record> records =
                IcebergGenerics.read(table).reuseContainers().build()) {
            for (Record record : records) {
                cells.putLong(0, (Long) record.get(0));
                cells.putInt(1, (Integer) record.get(1));
                if (record.get(2) instanceof Double score) {
                    cells.putDouble(2, score);
                } else {
                    cells.putNull(2);
                }
                cells.putString(3, (String) record.get(3));
                if (record.get(4) instanceof String note) {
                    cells.putString(4, note);
                } else {
                    cells.putNull(4);
                }
                cells.putInt(5, (int) ((LocalDate) record.get(5)).toEpochDay());
                cells.putBoolean(6, (Boolean) record.get(6));
                cells.endRow();
            }
        }
    }
}
