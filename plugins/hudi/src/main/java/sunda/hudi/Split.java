package sunda.hudi;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/**
 * All that a scanner needs but the storage's properties, so that it reads none of the table's metadata.
 *
 * @param schema the table's, as Avro's JSON
 * @param identifiedSchema see {@link TableSchema}
 * @param pathValues the columns that only the partition's path holds, as text or null
 * @param bounds hints that let row groups be skipped
 * @param merge null when the slice has no logs
 */
record Split(
        String root,
        Slice slice,
        String schema,
        String identifiedSchema,
        String schemaHistory,
        List<String> columns,
        Map<String, String> pathValues,
        List<Bounds> bounds,
        long limit,
        Merge merge) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /**
     * @param config the table's hoodie.properties, as far as merging needs them
     * @param committed the visible instants, in order
     * @param unbrokenFrom see {@link Snapshot#unbrokenFrom}
     */
    record Merge(Map<String, String> config, List<String> committed, String unbrokenFrom) {}

    static Split decode(byte[] bytes) {
        try {
            return JSON.readValue(bytes, Split.class);
        } catch (IOException e) {
            throw new PluginException(
                    ErrorKind.INVALID_INPUT, "the split was not made by this release of the hudi plugin", e);
        }
    }

    byte[] encode() throws IOException {
        return JSON.writeValueAsBytes(this);
    }

    Path path(TableFolder folder, String file) {
        return folder.resolve(TableFolder.join(slice.partition(), file));
    }
}
