package sunda.hive.read;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.orc.DataReader;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.impl.BufferChunkList;
import org.apache.orc.impl.DataReaderProperties;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.OrcCodecPool;
import org.apache.orc.impl.RecordReaderUtils;

/**
 * ORC's own source of stripes, except that a stripe which names no zone is in UTC. ORC would take the JVM's zone, and times
 * around 1970 would then differ by a second from one machine to the next.
 */
final class OrcStripes implements DataReader {
    private final DataReader own;

    OrcStripes(FileSystem fileSystem, Path path, Reader file) {
        own = RecordReaderUtils.createDefaultDataReader(DataReaderProperties.builder()
                .withCompression(InStream.options()
                        .withCodec(OrcCodecPool.getCodec(file.getCompressionKind()))
                        .withBufferSize(file.getCompressionSize()))
                .withFileSystem(fileSystem)
                .withPath(path)
                .withZeroCopy(false)
                .build());
    }

    @Override
    public OrcProto.StripeFooter readStripeFooter(StripeInformation stripe) throws IOException {
        OrcProto.StripeFooter footer = own.readStripeFooter(stripe);
        return footer.getWriterTimezone().isEmpty()
                ? footer.toBuilder().setWriterTimezone("UTC").build()
                : footer;
    }

    /** One record reader asks, once, and then owns the answer. */
    @Override
    public DataReader clone() {
        return this;
    }

    @Override
    public void open() throws IOException {
        own.open();
    }

    @Override
    public BufferChunkList readFileData(BufferChunkList ranges, boolean direct) throws IOException {
        return own.readFileData(ranges, direct);
    }

    @Override
    public boolean isTrackingDiskRanges() {
        return own.isTrackingDiskRanges();
    }

    @Override
    @SuppressWarnings("deprecation")
    public void releaseBuffer(ByteBuffer buffer) {
        own.releaseBuffer(buffer);
    }

    @Override
    public void releaseAllBuffers() {
        own.releaseAllBuffers();
    }

    @Override
    public InStream.StreamOptions getCompressionOptions() {
        return own.getCompressionOptions();
    }

    @Override
    public void close() throws IOException {
        own.close();
    }
}
