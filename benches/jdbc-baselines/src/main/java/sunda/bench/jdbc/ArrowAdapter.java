package sunda.bench.jdbc;

import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.arrow.adapter.jdbc.ArrowVectorIterator;
import org.apache.arrow.adapter.jdbc.JdbcToArrow;
import org.apache.arrow.adapter.jdbc.JdbcToArrowConfig;
import org.apache.arrow.adapter.jdbc.JdbcToArrowConfigBuilder;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Arrow Java's adapter, filling the same vectors again for each batch. */
final class ArrowAdapter {
    private ArrowAdapter() {}

    static void read(ResultSet rows, int batchRows, Tally tally) throws SQLException, IOException {
        try (BufferAllocator allocator = new RootAllocator()) {
            JdbcToArrowConfig config = new JdbcToArrowConfigBuilder()
                    .setAllocator(allocator)
                    .setTargetBatchSize(batchRows)
                    .setReuseVectorSchemaRoot(true)
                    .build();
            try (ArrowVectorIterator batches = JdbcToArrow.sqlToArrowVectorIterator(rows, config)) {
                while (batches.hasNext()) {
                    count(batches.next(), tally);
                }
            }
        }
    }

    private static void count(VectorSchemaRoot batch, Tally tally) {
        tally.rows += batch.getRowCount();
        for (FieldVector column : batch.getFieldVectors()) {
            if (tally.sums) {
                for (int row = 0; row < batch.getRowCount(); row++) {
                    tally.add(column.getObject(row));
                }
            } else {
                tally.nulls += column.getNullCount();
            }
        }
    }
}
