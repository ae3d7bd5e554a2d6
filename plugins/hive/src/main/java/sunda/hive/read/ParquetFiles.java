package sunda.hive.read;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** Opens Parquet files without Hadoop's configuration, which would cost more than a small file does. */
final class ParquetFiles {
    private ParquetFiles() {}

    /** Its row groups are those whose middle lies in the part. */
    static ParquetFileReader open(DataFile file) throws IOException {
        ParquetReadOptions.Builder options = ParquetReadOptions.builder(new PlainParquetConfiguration())
                .withCodecFactory(ParquetCodecs.SHARED)
                .usePageChecksumVerification(true)
                .withUseHadoopVectoredIo(false);
        if (!file.part().isWhole()) {
            options.withRange(file.part().start(), file.end());
        }
        return new ParquetFileReader(new Input(file), options.build());
    }

    private record Input(DataFile file) implements InputFile {
        @Override
        public long getLength() {
            return file.part().fileLength();
        }

        @Override
        public SeekableInputStream newStream() throws IOException {
            FSDataInputStream in = file.open();
            return new DelegatingSeekableInputStream(in) {
                @Override
                public long getPos() throws IOException {
                    return in.getPos();
                }

                @Override
                public void seek(long position) throws IOException {
                    in.seek(position);
                }
            };
        }

        @Override
        public String toString() {
            return file.part().path();
        }
    }
}
