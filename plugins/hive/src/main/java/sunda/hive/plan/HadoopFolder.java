package sunda.hive.plan;

import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;

/** Reads a folder a page at a time, without block locations. */
final class HadoopFolder implements Folder {
    private final FileSystem fileSystem;
    private final Path path;
    private final String prefix;
    private final RemoteIterator<FileStatus> entries;

    HadoopFolder(FileSystem fileSystem, Path path) throws IOException {
        this.fileSystem = fileSystem;
        this.path = path;
        prefix = Folder.prefix(path);
        entries = fileSystem.listStatusIterator(path);
    }

    @Override
    public Entry next() throws IOException {
        if (!entries.hasNext()) {
            return null;
        }
        FileStatus status = entries.next();
        String name = status.getPath().getName();
        boolean itself = status.getPath().toUri().getPath().equals(path.toUri().getPath());
        if (itself ? status.isDirectory() : Folder.isHidden(name)) {
            return Entry.SKIPPED;
        }
        if (status.isSymlink()) {
            status = fileSystem.getFileStatus(status.getPath());
        }
        if (status.isDirectory()) {
            return new Entry(null, new Path(prefix + name));
        }
        String folder = itself ? Folder.prefix(path.getParent()) : prefix;
        return Entry.ofFile(folder, name, status.getLen(), status.getModificationTime());
    }

    @Override
    public Object identity() {
        return path;
    }

    @Override
    public void close() throws IOException {
        if (entries instanceof Closeable cursor) {
            cursor.close();
        }
    }
}
