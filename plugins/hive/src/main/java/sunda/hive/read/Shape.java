package sunda.hive.read;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.io.WritableUtils;

/** All that a reader must know before it sees a file. Most partitions of a table share one. */
record Shape(Layout layout, List<FieldSchema> tableColumns, List<FieldSchema> partitionColumns) {
    /** Every split carries its shape, so a wide table's is compressed. */
    private static final int PLAIN_BYTES = 512;

    byte[] encode() {
        byte[] plain = Wire.write(out -> {
            Wire.writeText(out, layout.inputFormat());
            Wire.writeText(out, layout.serde());
            WritableUtils.writeVInt(out, layout.parameters().size());
            for (Map.Entry<String, String> parameter : layout.parameters().entrySet()) {
                Wire.writeText(out, parameter.getKey());
                Wire.writeText(out, parameter.getValue());
            }
            writeColumns(out, layout.columns());
            writeColumns(out, tableColumns);
            writeColumns(out, partitionColumns);
        });
        return Wire.write(out -> {
            boolean compress = plain.length > PLAIN_BYTES;
            out.writeBoolean(compress);
            try (OutputStream body = compress ? new DeflaterOutputStream(out) : out) {
                body.write(plain);
            }
        });
    }

    static Shape decode(byte[] bytes) throws IOException {
        InputStream body = new ByteArrayInputStream(bytes, 1, bytes.length - 1);
        try (DataInputStream in = new DataInputStream(bytes[0] == 0 ? body : new InflaterInputStream(body))) {
            String inputFormat = Wire.readText(in);
            String serde = Wire.readText(in);
            Map<String, String> parameters = new HashMap<>();
            for (int left = WritableUtils.readVInt(in); left > 0; left--) {
                parameters.put(Wire.readText(in), Wire.readText(in));
            }
            return new Shape(
                    new Layout(inputFormat, serde, parameters, readColumns(in)), readColumns(in), readColumns(in));
        }
    }

    private static void writeColumns(DataOutputStream out, List<FieldSchema> columns) throws IOException {
        WritableUtils.writeVInt(out, columns.size());
        for (FieldSchema column : columns) {
            Wire.writeText(out, column.getName());
            Wire.writeText(out, column.getType());
        }
    }

    private static List<FieldSchema> readColumns(DataInputStream in) throws IOException {
        List<FieldSchema> columns = new ArrayList<>();
        for (int left = WritableUtils.readVInt(in); left > 0; left--) {
            columns.add(new FieldSchema(Wire.readText(in), Wire.readText(in), null));
        }
        return columns;
    }
}
