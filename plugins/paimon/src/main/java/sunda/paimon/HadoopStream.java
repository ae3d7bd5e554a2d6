package sunda.paimon;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.paimon.fs.SeekableInputStream;

/** Hadoop's stream in Paimon's form. */
final class HadoopStream extends SeekableInputStream {
    private final FSDataInputStream in;
    private final Runnable cancellationCheck;

    HadoopStream(FSDataInputStream in, Runnable cancellationCheck) {
        this.in = in;
        this.cancellationCheck = cancellationCheck;
    }

    @Override
    public void seek(long position) throws IOException {
        in.seek(position);
    }

    @Override
    public long getPos() throws IOException {
        return in.getPos();
    }

    @Override
    public int read() throws IOException {
        return in.read();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        cancellationCheck.run();
        return in.read(buffer, offset, length);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
