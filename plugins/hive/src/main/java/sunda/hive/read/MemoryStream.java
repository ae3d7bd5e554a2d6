package sunda.hive.read;

import java.io.EOFException;
import java.io.IOException;
import org.apache.hadoop.fs.FSInputStream;

/** A file that was read whole. */
final class MemoryStream extends FSInputStream {
    private final byte[] bytes;
    private int position;

    MemoryStream(byte[] bytes) {
        this.bytes = bytes;
    }

    @Override
    public void seek(long to) throws IOException {
        if (to < 0 || to > bytes.length) {
            throw new EOFException("offset " + to + " is outside the file");
        }
        position = (int) to;
    }

    @Override
    public long getPos() {
        return position;
    }

    @Override
    public boolean seekToNewSource(long to) {
        return false;
    }

    @Override
    public int available() {
        return bytes.length - position;
    }

    @Override
    public int read() {
        return position < bytes.length ? bytes[position++] & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        int count = Math.min(length, available());
        System.arraycopy(bytes, position, into, offset, count);
        position += count;
        return count == 0 && length > 0 ? -1 : count;
    }
}
