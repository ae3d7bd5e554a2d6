package sunda.iceberg;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.iceberg.io.SeekableInputStream;

/** Avro has no footer, and its reader takes a cut for the end. These find the cut in a manifest or a manifest list. */
final class AvroFiles {
    private AvroFiles() {}

    /** The header and every block end in the same marker. */
    static void requireWholeBlocks(StoredFile file) {
        try (SeekableInputStream in = file.newStream()) {
            BinaryDecoder header = DecoderFactory.get().binaryDecoder(in, null);
            header.skipFixed(DataFileConstants.MAGIC.length);
            for (long entries = header.readMapStart(); entries > 0; entries = header.mapNext()) {
                for (long i = 0; i < entries; i++) {
                    header.skipString();
                    header.skipBytes();
                }
            }
            byte[] marker = new byte[DataFileConstants.SYNC_SIZE];
            header.readFixed(marker);
            in.seek(file.getLength() - marker.length);
            if (!Arrays.equals(marker, in.readNBytes(marker.length))) {
                throw file.damaged("it ends within a block");
            }
        } catch (IOException e) {
            throw file.damaged("its header is incomplete");
        }
    }

    static void requireRecords(StoredFile file, long expected) {
        requireWholeBlocks(file);
        long found = 0;
        try (DataFileStream<Object> blocks = new DataFileStream<>(file.newStream(), new GenericDatumReader<>())) {
            while (blocks.hasNext()) {
                found += blocks.getBlockCount();
                blocks.nextBlock();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (found < expected) {
            throw file.damaged("it has " + found + " entries where the table records " + expected);
        }
    }
}
