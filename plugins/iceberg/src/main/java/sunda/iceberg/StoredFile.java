package sunda.iceberg;

import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.avro.file.SeekableInput;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.FutureIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.orc.OrcFile;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** A file of a table. It is no {@code HadoopInputFile}, which Iceberg's readers would open by its recorded location. */
final class StoredFile implements InputFile {
    private final TableFiles files;
    private final String recorded;
    private final Path path;
    private final String name;
    private final Configuration configuration;
    private FileSystem fileSystem;
    private FileStatus status;

    StoredFile(TableFiles files, String recorded, Path path, Configuration configuration) {
        this.files = files;
        this.recorded = recorded;
        this.path = path;
        this.configuration = configuration;
        name = path.toString();
    }

    private FileStatus status() throws IOException {
        files.reading(name);
        if (status == null) {
            fileSystem = path.getFileSystem(configuration);
            status = fileSystem.getFileStatus(path);
        }
        return status;
    }

    @Override
    public String location() {
        return recorded;
    }

    @Override
    public long getLength() {
        try {
            return status().getLen();
        } catch (IOException e) {
            throw files.failure(e);
        }
    }

    @Override
    public boolean exists() {
        try {
            status();
            return true;
        } catch (FileNotFoundException e) {
            return false;
        } catch (IOException e) {
            throw files.failure(e);
        }
    }

    @Override
    public Input newStream() {
        try {
            // Passing the status saves an object store a request.
            FileStatus known = status();
            return new Input(FutureIO.awaitFuture(
                    fileSystem.openFile(path).withFileStatus(known).build()));
        } catch (IOException e) {
            throw files.failure(e);
        }
    }

    org.apache.orc.Reader openOrc() throws IOException {
        long length = getLength();
        return OrcFile.createReader(
                path,
                OrcFile.readerOptions(configuration).filesystem(fileSystem).maxLength(length));
    }

    PluginException damaged(String sign) {
        return new PluginException(ErrorKind.EXTERNAL, name + " is truncated or damaged: " + sign + "; restore it");
    }

    /** Fails unchecked, since Avro takes an {@link java.io.EOFException} from a lost connection for the file's end. */
    final class Input extends SeekableInputStream implements SeekableInput {
        private final FSDataInputStream in;
        private final byte[] one = new byte[1];

        Input(FSDataInputStream in) {
            this.in = in;
        }

        @Override
        public long getPos() throws IOException {
            return in.getPos();
        }

        @Override
        public long tell() throws IOException {
            return getPos();
        }

        @Override
        public long length() {
            return getLength();
        }

        @Override
        public void seek(long position) throws IOException {
            in.seek(position);
        }

        @Override
        public int read() {
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] target, int offset, int length) {
            files.reading(name);
            try {
                int count = in.read(target, offset, length);
                if (count < 0 && in.getPos() < status.getLen()) {
                    throw damaged("it ends after " + in.getPos() + " of its " + status.getLen() + " bytes");
                }
                files.count(count);
                return count;
            } catch (IOException e) {
                throw files.failure(e);
            }
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
