package sunda.hive.plan;

import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;

/** Folders whose entries are made up as they are read, and counted. */
final class FakeStore implements AutoCloseable {
    static final long FILE_LENGTH = 10;

    private static final Map<String, FakeStore> STORES = new ConcurrentHashMap<>();
    private static final AtomicInteger IDS = new AtomicInteger();

    /** A name that ends in a slash is a folder's. */
    interface Names {
        String at(int index) throws IOException;
    }

    private record Contents(int size, Names names) {}

    final AtomicInteger opened = new AtomicInteger();
    final AtomicInteger stillOpen = new AtomicInteger();
    final AtomicInteger entriesRead = new AtomicInteger();
    volatile boolean closingFails;
    volatile Runnable beforeClosing = () -> {};

    private final String host = "store" + IDS.incrementAndGet();
    private final Map<String, Contents> folders = new ConcurrentHashMap<>();

    FakeStore() {
        STORES.put(host, this);
    }

    String location(String folder) {
        return "fake://" + host + "/" + folder;
    }

    void put(String folder, int files) {
        put(folder, files, index -> "f" + index);
    }

    void put(String folder, int size, Names names) {
        folders.put("/" + folder, new Contents(size, names));
    }

    @Override
    public void close() {
        STORES.remove(host);
    }

    /** Hadoop creates this by name. */
    static final class Files extends FilterFileSystem {
        private URI uri;
        private volatile boolean closed;

        @Override
        public void initialize(URI name, Configuration configuration) {
            uri = name.resolve("/");
        }

        @Override
        public URI getUri() {
            return uri;
        }

        @Override
        public RemoteIterator<FileStatus> listStatusIterator(Path path) {
            return STORES.get(uri.getAuthority()).new Cursor(this, path);
        }

        @Override
        public void close() {
            closed = true;
        }
    }

    /** As S3A's does, it reports a missing folder only when it is read. */
    private final class Cursor implements RemoteIterator<FileStatus>, Closeable {
        private final Files files;
        private final Path path;
        private final Contents contents;
        private int index;

        Cursor(Files files, Path path) {
            this.files = files;
            this.path = path;
            contents = folders.get(path.toUri().getPath());
            opened.incrementAndGet();
            stillOpen.incrementAndGet();
        }

        @Override
        public boolean hasNext() throws IOException {
            if (files.closed) {
                throw new IOException("the file system is closed");
            }
            if (contents == null) {
                throw new FileNotFoundException(path.toString());
            }
            return index < contents.size;
        }

        @Override
        public FileStatus next() throws IOException {
            String name = contents.names.at(index++);
            entriesRead.incrementAndGet();
            return new FileStatus(FILE_LENGTH, name.endsWith("/"), 1, 1, 0, new Path(path + "/" + name));
        }

        @Override
        public void close() throws IOException {
            beforeClosing.run();
            stillOpen.decrementAndGet();
            if (closingFails) {
                throw new IOException("the cursor did not close");
            }
        }
    }
}
