package sunda.hive.read;

import java.io.File;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat;
import org.apache.hadoop.hive.ql.io.HiveOutputFormat;
import org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat;
import org.apache.hadoop.hive.ql.io.RCFileOutputFormat;
import org.apache.hadoop.hive.ql.io.avro.AvroContainerOutputFormat;
import org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat;
import org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import sunda.hadoop.Storage;

/** Writes files with Hive's own SerDes and OutputFormats. */
final class HiveWriter {
    private HiveWriter() {}

    /**
     * @param lines rows as text, with | between columns, a comma between elements and a colon after a key
     * @param settings pairs of a key and a value for the job
     */
    static File write(File file, Layout layout, List<String> lines, String... settings) throws Exception {
        try (Storage storage = Storage.open(Map.of())) {
            JobConf job = new JobConf(storage.configuration());
            for (int i = 0; i < settings.length; i += 2) {
                job.set(settings[i], settings[i + 1]);
            }
            AbstractSerDe text = SerDes.start(
                    new Layout(
                            Formats.TEXT,
                            Formats.TEXT_SERDE,
                            Map.of("field.delim", "|", "collection.delim", ",", "mapkey.delim", ":"),
                            layout.columns()),
                    job);
            ObjectInspector standard = TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(
                    TypeInfoUtils.getTypeInfoFromObjectInspector(text.getObjectInspector()));
            AbstractSerDe serde = SerDes.start(layout, job);
            FileSinkOperator.RecordWriter writer = format(layout)
                    .getHiveRecordWriter(
                            job,
                            new Path(file.toURI()),
                            serde.getSerializedClass(),
                            job.getBoolean("mapreduce.output.fileoutputformat.compress", false),
                            SerDes.properties(layout),
                            Reporter.NULL);
            var converter = ObjectInspectorConverters.getConverter(text.getObjectInspector(), standard);
            for (String line : lines) {
                writer.write(serde.serialize(converter.convert(text.deserialize(new Text(line))), standard));
            }
            writer.close(false);
            return file;
        }
    }

    private static HiveOutputFormat<?, ?> format(Layout layout) {
        return switch (layout.inputFormat()) {
            case Formats.SEQUENCE -> new HiveSequenceFileOutputFormat<>();
            case Formats.RC -> new RCFileOutputFormat();
            case Formats.ORC -> new OrcOutputFormat();
            case Formats.PARQUET -> new MapredParquetOutputFormat();
            case Formats.AVRO -> new AvroContainerOutputFormat();
            default -> new HiveIgnoreKeyTextOutputFormat<>();
        };
    }
}
