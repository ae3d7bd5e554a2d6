package sunda.hive;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator.RecordWriter;
import org.apache.hadoop.hive.ql.io.HiveOutputFormat;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.util.ReflectionUtils;
import sunda.hadoop.Storage;

/** Writes files as Hive does. Columns are given like {@code "id int, name string"}. */
enum StoredAs {
    TEXTFILE("mapred.TextInputFormat", "HiveIgnoreKeyTextOutputFormat", "serde2.lazy.LazySimpleSerDe"),
    JSON("mapred.TextInputFormat", "HiveIgnoreKeyTextOutputFormat", "serde2.JsonSerDe"),
    SEQUENCEFILE("mapred.SequenceFileInputFormat", "HiveSequenceFileOutputFormat", "serde2.lazy.LazySimpleSerDe"),
    RCFILE("hive.ql.io.RCFileInputFormat", "RCFileOutputFormat", "serde2.columnar.ColumnarSerDe"),
    BINARY_RCFILE("hive.ql.io.RCFileInputFormat", "RCFileOutputFormat", "serde2.columnar.LazyBinaryColumnarSerDe"),
    ORC("hive.ql.io.orc.OrcInputFormat", "orc.OrcOutputFormat", "ql.io.orc.OrcSerde"),
    PARQUET(
            "hive.ql.io.parquet.MapredParquetInputFormat",
            "parquet.MapredParquetOutputFormat",
            "ql.io.parquet.serde.ParquetHiveSerDe"),
    AVRO("hive.ql.io.avro.AvroContainerInputFormat", "avro.AvroContainerOutputFormat", "serde2.avro.AvroSerDe");

    static final String COLUMNS = "id int, name string";

    private final String input;
    private final String output;
    final String serde;

    StoredAs(String input, String output, String serde) {
        this.input = "org.apache.hadoop." + input;
        this.output = "org.apache.hadoop.hive.ql.io." + output;
        this.serde = "org.apache.hadoop.hive." + serde;
    }

    static List<FieldSchema> columns(String text) {
        return Stream.of(text.split(", "))
                .filter(column -> !column.isEmpty())
                .map(column -> new FieldSchema(column.split(" ")[0], column.split(" ")[1], null))
                .toList();
    }

    StorageDescriptor descriptor(Object location, String columns) {
        StorageDescriptor descriptor = new StorageDescriptor();
        descriptor.setCols(columns(columns));
        descriptor.setLocation(location.toString());
        descriptor.setInputFormat(input);
        descriptor.setOutputFormat(output);
        descriptor.setSerdeInfo(new SerDeInfo("", serde, new HashMap<>(Map.of("serialization.format", "1"))));
        descriptor.setParameters(Map.of());
        return descriptor;
    }

    void write(Object file, String columns, List<?>... rows) throws Exception {
        write(Map.of(), file, columns, rows);
    }

    void write(Map<String, String> storageProperties, Object file, String columns, List<?>... rows) throws Exception {
        List<FieldSchema> fields = columns(columns);
        Properties table = new Properties();
        table.put("name", "t");
        table.put("columns", fields.stream().map(FieldSchema::getName).collect(Collectors.joining(",")));
        table.put("columns.types", fields.stream().map(FieldSchema::getType).collect(Collectors.joining(":")));
        ObjectInspector inspector =
                TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(TypeInfoUtils.getTypeInfoFromTypeString(
                        "struct<" + columns.replace(", ", ",").replace(' ', ':') + ">"));
        try (Storage storage = Storage.open(storageProperties)) {
            JobConf job = new JobConf(storage.configuration());
            AbstractSerDe serializer = (AbstractSerDe) ReflectionUtils.newInstance(Class.forName(serde), job);
            serializer.initialize(job, table, null);
            Path path = storage.path(file.toString());
            RecordWriter writer = ((HiveOutputFormat<?, ?>) ReflectionUtils.newInstance(Class.forName(output), job))
                    .getHiveRecordWriter(job, path, serializer.getSerializedClass(), false, table, Reporter.NULL);
            for (List<?> row : rows) {
                writer.write(serializer.serialize(Arrays.asList(row.toArray()), inspector));
            }
            writer.close(false);
        }
    }
}
