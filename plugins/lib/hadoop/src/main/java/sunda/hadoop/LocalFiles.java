package sunda.hadoop;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The local disk, without Hadoop's {@code .crc} side files, which stay hidden, and without the child process that Hadoop
 * starts for each file's permissions. It holds nothing, and Hadoop creates one by name for each {@code getFileSystem}.
 */
final class LocalFiles extends LocalFileSystem {
    LocalFiles() {
        super(new Raw());
        setVerifyChecksum(false);
        setWriteChecksum(false);
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        return fs.open(path, bufferSize);
    }

    /** The superclass fails on a name that holds a colon. */
    @Override
    public Path getChecksumFile(Path file) {
        return new Path(file.getParent(), new Path(null, null, "./." + file.getName() + ".crc"));
    }

    private static final class Raw extends RawLocalFileSystem {
        @Override
        public FileStatus getFileStatus(Path path) throws IOException {
            PosixFileAttributes file = attributes(path);
            return new FileStatus(
                    file.size(),
                    file.isDirectory(),
                    1,
                    getDefaultBlockSize(path),
                    file.lastModifiedTime().toMillis(),
                    file.lastAccessTime().toMillis(),
                    FsPermission.valueOf("-" + PosixFilePermissions.toString(file.permissions())),
                    file.owner().getName(),
                    file.group().getName(),
                    new Path("file", null, pathToFile(path).getPath()));
        }

        /** A file that may not be seen is not a missing one: readers take that for an empty partition. */
        private PosixFileAttributes attributes(Path path) throws IOException {
            try {
                return Files.readAttributes(pathToFile(path).toPath(), PosixFileAttributes.class);
            } catch (AccessDeniedException e) {
                throw e;
            } catch (FileSystemException e) {
                if (e.getReason() != null && pathToFile(path).getParentFile().isDirectory()) {
                    throw e;
                }
                throw new FileNotFoundException("File " + path + " does not exist");
            }
        }

        @Override
        public void setPermission(Path path, FsPermission permission) throws IOException {
            String bits = permission.getUserAction().SYMBOL
                    + permission.getGroupAction().SYMBOL
                    + permission.getOtherAction().SYMBOL;
            Files.setPosixFilePermissions(pathToFile(path).toPath(), PosixFilePermissions.fromString(bits));
        }
    }
}
