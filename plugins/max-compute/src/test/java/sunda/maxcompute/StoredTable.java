package sunda.maxcompute;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aliyun.odps.Column;
import com.aliyun.odps.PartitionSpec;
import com.aliyun.odps.table.utils.SchemaUtils;
import com.aliyun.odps.type.TypeInfoParser;
import com.google.gson.Gson;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.CompressionUtil;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.types.pojo.Schema;

/** A table of the stand-in: all of its rows in one Arrow batch, in the layout that the SDK gives for its columns. */
final class StoredTable {
    final List<Column> data;
    final List<Column> keys;
    final VectorSchemaRoot rows;

    /** Added to the table's description, and to its write sessions. */
    final Map<String, Object> extras = new HashMap<>();

    /** Columns are written as {@code name type; name type}. */
    StoredTable(String data, String keys, BufferAllocator allocator) {
        this.data = parse(data);
        this.keys = parse(keys);
        List<Column> all = Stream.concat(this.data.stream(), this.keys.stream()).toList();
        rows = VectorSchemaRoot.create(SchemaUtils.toArrowSchema(all), allocator);
    }

    private static List<Column> parse(String columns) {
        return Arrays.stream(columns.split("; "))
                .filter(column -> !column.isEmpty())
                .map(column -> column.split(" ", 2))
                .map(pair -> new Column(pair[0], TypeInfoParser.getTypeInfoFromTypeString(pair[1])))
                .toList();
    }

    /** For tables of integers and strings. */
    void add(Object... values) {
        int row = rows.getRowCount();
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof String text) {
                ((VarCharVector) rows.getVector(i)).setSafe(row, text.getBytes(UTF_8));
            } else if (values[i] instanceof Number number) {
                ((BaseIntVector) rows.getVector(i)).setWithPossibleTruncate(row, number.longValue());
            }
        }
        rows.setRowCount(row + 1);
    }

    String description() {
        Map<String, Object> json = new HashMap<>(extras);
        json.put("columns", describe(data, "name", "type", "isNullable"));
        json.put("partitionKeys", describe(keys, "name", "type", "isNullable"));
        json.put("recordNum", rows.getRowCount());
        return new Gson().toJson(json);
    }

    Map<String, Object> sessionSchema() {
        return Map.of(
                "DataColumns", describe(data, "Name", "Type", "Nullable"),
                "PartitionColumns", describe(keys, "Name", "Type", "Nullable"));
    }

    private static List<Map<String, Object>> describe(List<Column> columns, String name, String type, String nullable) {
        return columns.stream()
                .map(column -> Map.<String, Object>of(
                        name,
                        column.getName(),
                        type,
                        column.getTypeInfo().getTypeName(),
                        nullable,
                        column.isNullable()))
                .toList();
    }

    PartitionSpec partitionOf(int row) {
        PartitionSpec partition = new PartitionSpec();
        keys.forEach(key -> partition.set(
                key.getName(), Objects.toString(rows.getVector(key.getName()).getObject(row), "__NULL__")));
        return partition;
    }

    /** An Arrow stream of some rows. {@code ends} receives the stream's length after each batch. */
    byte[] read(
            List<String> columns,
            List<Integer> chosen,
            int batchRows,
            boolean emptyBatches,
            List<Integer> ends,
            BufferAllocator allocator)
            throws IOException {
        Schema schema = new Schema(
                columns.stream().map(name -> rows.getVector(name).getField()).toList());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (VectorSchemaRoot batch = VectorSchemaRoot.create(schema, allocator);
                ArrowStreamWriter writer = new ArrowStreamWriter(
                        batch,
                        null,
                        Channels.newChannel(bytes),
                        IpcOption.DEFAULT,
                        CommonsCompressionFactory.INSTANCE,
                        CompressionUtil.CodecType.ZSTD)) {
            writer.start();
            for (int start = 0; start < chosen.size(); start += batchRows) {
                if (emptyBatches) {
                    batch.allocateNew();
                    batch.setRowCount(0);
                    writer.writeBatch();
                }
                batch.allocateNew();
                copy(rows, chosen.subList(start, Math.min(chosen.size(), start + batchRows)), batch);
                writer.writeBatch();
                ends.add(bytes.size());
            }
        }
        return bytes.toByteArray();
    }

    /** Counts the rows of an uploaded block, and with {@code keep} adds them. */
    int load(byte[] block, boolean keep, BufferAllocator allocator) throws IOException {
        int count = 0;
        try (ArrowStreamReader reader =
                new ArrowStreamReader(new ByteArrayInputStream(block), allocator, CommonsCompressionFactory.INSTANCE)) {
            while (reader.loadNextBatch()) {
                VectorSchemaRoot batch = reader.getVectorSchemaRoot();
                count += batch.getRowCount();
                if (keep) {
                    copy(batch, IntStream.range(0, batch.getRowCount()).boxed().toList(), rows);
                }
            }
        }
        return count;
    }

    private static void copy(VectorSchemaRoot from, List<Integer> chosen, VectorSchemaRoot to) {
        int first = to.getRowCount();
        for (FieldVector vector : to.getFieldVectors()) {
            var transfer = from.getVector(vector.getName()).makeTransferPair(vector);
            for (int i = 0; i < chosen.size(); i++) {
                transfer.copyValueSafe(chosen.get(i), first + i);
            }
        }
        to.setRowCount(first + chosen.size());
    }
}
