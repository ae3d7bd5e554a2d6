package sunda.hive.read;

import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.io.Writable;
import sunda.spi.BatchWriter;

/** The records of one part of a file, before a SerDe has seen them. */
interface Records extends Closeable {
    /** Valid until the next call. Null at the end, however often it is asked. */
    Writable next() throws IOException;

    /** Gives rows that close these records, and then run {@code done}. */
    default Rows decodedBy(Decoder decoder, Runnable done) {
        return new Rows() {
            @Override
            public int copy(BatchWriter batch, int most) throws IOException, SerDeException {
                return decoder.copy(Records.this, batch, most);
            }

            @Override
            public void close() throws IOException {
                Records.this.close();
                done.run();
            }
        };
    }
}
