package sunda.hadoop;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.Principal;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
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
        private static final String WANTED = "unix:size,isDirectory,lastModifiedTime,lastAccessTime,mode,uid,gid";
        /** Looking a name up costs more than reading a small file does. */
        private static final Map<List<Object>, String> NAMES = new ConcurrentHashMap<>();

        @Override
        public FileStatus getFileStatus(Path path) throws IOException {
            Map<String, Object> file = attributes(path, WANTED);
            return new FileStatus(
                    (Long) file.get("size"),
                    (Boolean) file.get("isDirectory"),
                    1,
                    getDefaultBlockSize(path),
                    ((FileTime) file.get("lastModifiedTime")).toMillis(),
                    ((FileTime) file.get("lastAccessTime")).toMillis(),
                    new FsPermission((short) ((Integer) file.get("mode") & 0777)),
                    name(path, "owner", file.get("uid")),
                    name(path, "group", file.get("gid")),
                    new Path("file", null, pathToFile(path).getPath()));
        }

        private String name(Path path, String role, Object id) throws IOException {
            String name = NAMES.get(List.of(role, id));
            if (name == null) {
                name = ((Principal) attributes(path, "unix:" + role).get(role)).getName();
                NAMES.put(List.of(role, id), name);
            }
            return name;
        }

        /** A file that may not be seen is not a missing one: readers take that for an empty partition. */
        private Map<String, Object> attributes(Path path, String wanted) throws IOException {
            try {
                return Files.readAttributes(pathToFile(path).toPath(), wanted);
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
