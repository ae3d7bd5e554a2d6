package sunda.hive.read;

import java.io.EOFException;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.WritableUtils;

/** The readers of RCFile and SequenceFile take a block that is cut short for the end of the file. This tells them apart. */
final class Frames {
    private static final int SYNC_ESCAPE = -1;
    private static final int SYNC_BYTES = 16;

    private Frames() {}

    /** Fails unless the record or block that starts at this offset ends inside the file. */
    static void requireWhole(DataFile file, long offset, boolean rcFile) throws IOException {
        long length = file.part().fileLength();
        try (FSDataInputStream in = file.fileSystem().open(file.path())) {
            if (offset > length
                    || (rcFile ? endOfRowGroup(in, offset, length) : endOfBlock(file, in, offset)) > length) {
                throw DataFile.truncated();
            }
        } catch (EOFException e) {
            throw DataFile.truncated();
        }
    }

    private static long endOfRowGroup(FSDataInputStream in, long offset, long length) throws IOException {
        in.seek(offset);
        int recordBytes = in.readInt();
        if (recordBytes == SYNC_ESCAPE) {
            in.readFully(new byte[SYNC_BYTES]);
            if (in.getPos() == length) {
                return length;
            }
            recordBytes = in.readInt();
        }
        long valueBytes = recordBytes - in.readInt();
        long storedKeyBytes = in.readInt();
        return in.getPos() + storedKeyBytes + valueBytes;
    }

    private static long endOfBlock(DataFile file, FSDataInputStream in, long offset) throws IOException {
        try (SequenceFile.Reader header =
                new SequenceFile.Reader(file.fileSystem().getConf(), SequenceFile.Reader.file(file.path()))) {
            if (!header.isBlockCompressed()) {
                // The reader of single records notices by itself.
                return offset;
            }
        }
        in.seek(offset);
        in.readFully(new byte[Integer.BYTES + SYNC_BYTES]);
        long end = in.getPos();
        if (end < file.part().fileLength()) {
            WritableUtils.readVInt(in);
            end = in.getPos();
            // The lengths of the keys, the keys, the lengths of the values, and the values.
            for (int buffer = 0; buffer < 4; buffer++) {
                in.seek(end);
                end = WritableUtils.readVInt(in) + in.getPos();
            }
        }
        return end;
    }
}
