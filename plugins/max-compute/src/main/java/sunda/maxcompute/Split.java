package sunda.maxcompute;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aliyun.odps.table.read.split.InputSplit;
import com.aliyun.odps.table.read.split.impl.IndexedInputSplit;
import com.aliyun.odps.table.read.split.impl.RowRangeInputSplit;
import java.nio.ByteBuffer;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/**
 * A part of a read session.
 *
 * @param start the first row, or the split's index when the service made the splits
 * @param rows {@link #UNCOUNTED} when the service made the splits
 */
record Split(String session, long start, long rows) {
    static final long UNCOUNTED = -1;
    private static final byte FORMAT = 1;
    private static final int HEAD_BYTES = 1 + 2 * Long.BYTES;

    static Split decode(byte[] bytes) {
        if (bytes.length <= HEAD_BYTES || bytes[0] != FORMAT) {
            throw new PluginException(
                    ErrorKind.INVALID_INPUT, "this is not a split of this version of the max-compute plugin");
        }
        ByteBuffer buffer = ByteBuffer.wrap(bytes).position(1);
        long start = buffer.getLong();
        long rows = buffer.getLong();
        return new Split(UTF_8.decode(buffer).toString(), start, rows);
    }

    byte[] encode() {
        byte[] id = session.getBytes(UTF_8);
        return ByteBuffer.allocate(HEAD_BYTES + id.length)
                .put(FORMAT)
                .putLong(start)
                .putLong(rows)
                .put(id)
                .array();
    }

    boolean isCounted() {
        return rows != UNCOUNTED;
    }

    InputSplit toSdk() {
        return isCounted()
                ? new RowRangeInputSplit(session, start, rows)
                : new IndexedInputSplit(session, Math.toIntExact(start));
    }
}
