package sunda.hive.read;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import sunda.hadoop.Storage;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** A file to read, which must still be the one that was listed. */
record DataFile(FileSystem fileSystem, Path path, FilePart part) {
    /** Up to this size, one request for everything is cheaper than a request for each wanted range. */
    private static final int SMALL_BYTES = 1 << 20;

    static DataFile whole(Storage storage, Path path) throws IOException {
        FileSystem fileSystem = path.getFileSystem(storage.configuration());
        FileStatus status = fileSystem.getFileStatus(path);
        return new DataFile(
                fileSystem,
                path,
                new FilePart(path.toString(), status.getLen(), status.getModificationTime(), 0, status.getLen()));
    }

    long end() {
        return part.start() + part.length();
    }

    FSDataInputStream open() throws IOException {
        return verified().open(path);
    }

    /** Checks the file, and gives a file system to open it with, which holds a small one in memory. */
    FileSystem verified() throws IOException {
        if (!part.isWhole() || part.fileLength() > SMALL_BYTES) {
            verify();
            return fileSystem;
        }
        byte[] bytes = new byte[(int) part.fileLength()];
        try (FSDataInputStream in = fileSystem.open(path, 512)) {
            if (in.readNBytes(bytes, 0, bytes.length) < bytes.length || in.read() >= 0) {
                throw changed();
            }
        }
        return new FilterFileSystem(fileSystem) {
            @Override
            public FSDataInputStream open(Path same, int bufferSize) {
                return open(same);
            }

            @Override
            public FSDataInputStream open(Path same) {
                return new FSDataInputStream(new MemoryStream(bytes));
            }
        };
    }

    /** The parts of a cut file must all see one version. Object stores list times more finely than they state them. */
    void verify() throws IOException {
        FileStatus status = fileSystem.getFileStatus(path);
        if (status.getLen() != part.fileLength()
                || !part.isWhole() && Math.abs(status.getModificationTime() - part.modificationTime()) >= 1000) {
            throw changed();
        }
    }

    private static PluginException changed() {
        return new PluginException(
                ErrorKind.EXTERNAL, "the file changed after it was listed; run REFRESH TABLE, and the query again");
    }

    static PluginException truncated() {
        return new PluginException(
                ErrorKind.EXTERNAL, "the file ends in the middle of its data; restore it or remove it");
    }
}
