package sunda.bench.lake;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.avro.HoodieAvroReaderContext;
import org.apache.hudi.client.HoodieJavaWriteClient;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.client.common.HoodieJavaEngineContext;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieAvroIndexedRecord;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.common.table.read.HoodieFileGroupReader;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/** A copy-on-write table, written by Hudi's Java client and scanned with its file group reader. */
public final class Main extends Baseline {
    private static final int ROWS_PER_FILE = 500_000;
    private static final Schema SCHEMA = SchemaBuilder.record("t")
            .fields()
            .requiredLong("id")
            .requiredInt("quantity")
            .optionalDouble("score")
            .requiredString("name")
            .optionalString("note")
            .name("day")
            .type(LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT)))
            .noDefault()
            .requiredBoolean("active")
            .endRecord();

    private final HadoopStorageConfiguration hadoop = new HadoopStorageConfiguration(new Configuration());

    private Main() {}

    public static void main(String[] arguments) throws Exception {
        System.setProperty("jol.skipDynamicAttach", "true");
        System.setProperty("jol.skipHotspotSAAttach", "true");
        new Main().run(arguments);
    }

    @Override
    protected void write(Path table, long rows) throws IOException {
        Properties properties = new Properties();
        properties.putAll(Map.ofEntries(
                Map.entry("hoodie.table.name", "t"),
                Map.entry("hoodie.table.type", "COPY_ON_WRITE"),
                // The version that most other readers know.
                Map.entry("hoodie.table.version", "6"),
                Map.entry("hoodie.write.table.version", "6"),
                Map.entry("hoodie.write.auto.upgrade", "false"),
                Map.entry("hoodie.table.recordkey.fields", "id"),
                Map.entry("hoodie.table.keygenerator.class", "org.apache.hudi.keygen.NonpartitionedKeyGenerator"),
                Map.entry("hoodie.embed.timeline.server", "false"),
                Map.entry("hoodie.write.markers.type", "DIRECT"),
                Map.entry("hoodie.metadata.enable", "false"),
                Map.entry("hoodie.index.type", "SIMPLE"),
                Map.entry("hoodie.parquet.bloom.filter.enabled", "false"),
                Map.entry("hoodie.parquet.compression.codec", "snappy")));
        HoodieTableMetaClient.newTableBuilder()
                .fromProperties(properties)
                .setTableCreateSchema(SCHEMA.toString())
                .initTable(hadoop, table.toString());
        HoodieWriteConfig config = HoodieWriteConfig.newBuilder()
                .withEngineType(EngineType.JAVA)
                .withProperties(properties)
                .withPath(table.toString())
                .withSchema(SCHEMA.toString())
                .build();
        try (HoodieJavaWriteClient<IndexedRecord> client =
                new HoodieJavaWriteClient<>(new HoodieJavaEngineContext(hadoop), config)) {
            for (long from = 0; from < rows; from += ROWS_PER_FILE) {
                List<HoodieRecord<IndexedRecord>> records = LongStream.range(from, Math.min(rows, from + ROWS_PER_FILE))
                        .mapToObj(Main::record)
                        .collect(Collectors.toList());
                String instant = client.startCommit();
                List<WriteStatus> statuses = client.bulkInsert(records, instant);
                if (statuses.stream().anyMatch(WriteStatus::hasErrors) || !client.commit(instant, statuses)) {
                    throw new IOException("Hudi could not write the rows from " + from);
                }
            }
        }
    }

    private static HoodieRecord<IndexedRecord> record(long number) {
        Row row = Row.number(number);
        Object[] values = {row.id(), row.quantity(), row.score(), row.name(), row.note(), row.day(), row.active()};
        GenericRecord record = new GenericData.Record(SCHEMA);
        for (int i = 0; i < values.length; i++) {
            record.put(i, values[i]);
        }
        return new HoodieAvroIndexedRecord(new HoodieKey(Long.toString(number), ""), record);
    }

    @Override
    protected void scan(Path table, Cells cells) throws Exception {
        HoodieTableMetaClient client = HoodieTableMetaClient.builder()
                .setConf(hadoop)
                .setBasePath(table.toString())
                .build();
        HoodieTimeline timeline = client.getCommitsTimeline().filterCompletedInstants();
        HoodieSchema schema = new TableSchemaResolver(client).getTableSchema();
        try (HoodieTableFileSystemView view = HoodieTableFileSystemView.fileListingBasedFileSystemView(
                new HoodieLocalEngineContext(hadoop), client, timeline)) {
            for (FileSlice slice : view.getLatestFileSlices("").toList()) {
                try (HoodieFileGroupReader<IndexedRecord> reader = HoodieFileGroupReader.<IndexedRecord>builder()
                        .withReaderContext(new HoodieAvroReaderContext(
                                hadoop, client.getTableConfig(), Option.empty(), Option.empty()))
                        .withHoodieTableMetaClient(client)
                        .withLatestCommitTime(timeline.lastInstant().get().requestedTime())
                        .withDataSchema(schema)
                        .withRequestedSchema(HoodieSchema.fromAvroSchema(SCHEMA))
                        .withProps(new TypedProperties())
                        .withPartitionPath("")
                        .withBaseFileOption(slice.getBaseFile())
                        .withLogFiles(slice.getLogFiles())
                        .build()) {
                    reader.getClosableIterator().forEachRemaining(record -> copy(record, cells));
                }
            }
        }
    }

    private static void copy(IndexedRecord record, Cells cells) {
        cells.putLong(0, (Long) record.get(0));
        cells.putInt(1, (Integer) record.get(1));
        if (record.get(2) instanceof Double score) {
            cells.putDouble(2, score);
        } else {
            cells.putNull(2);
        }
        copyText(record, 3, cells);
        copyText(record, 4, cells);
        cells.putInt(5, (Integer) record.get(5));
        cells.putBoolean(6, (Boolean) record.get(6));
        cells.endRow();
    }

    private static void copyText(IndexedRecord record, int column, Cells cells) {
        Utf8 text = (Utf8) record.get(column);
        if (text == null) {
            cells.putNull(column);
        } else {
            cells.putUtf8(column, text.getBytes(), 0, text.getByteLength());
        }
    }
}
