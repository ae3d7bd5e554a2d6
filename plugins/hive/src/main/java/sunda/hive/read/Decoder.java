package sunda.hive.read;

import java.io.IOException;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.io.Writable;
import sunda.spi.BatchWriter;

/** A started SerDe, and the copiers for what it gives. One scanner at a time uses it. */
final class Decoder {
    private final AbstractSerDe serde;
    private final Inspected.Copier[] copiers;
    private final int[] slots;

    Decoder(AbstractSerDe serde, Projection projection, Inspected inspected) throws SerDeException {
        this.serde = serde;
        copiers = inspected
                .columns((StructObjectInspector) serde.getObjectInspector(), projection)
                .toArray(Inspected.Copier[]::new);
        slots = projection.columns().stream().mapToInt(Projection.Column::slot).toArray();
    }

    /** As {@link Rows#copy}. */
    int copy(Records records, BatchWriter batch, int most) throws IOException, SerDeException {
        int count = 0;
        Writable record;
        while (count < most && (count == 0 || !batch.isFull()) && (record = records.next()) != null) {
            Object row = serde.deserialize(record);
            for (int i = 0; i < slots.length; i++) {
                copiers[i].copy(row, batch.column(slots[i]));
            }
            count++;
        }
        return count;
    }
}
