package sunda.hadoop;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.security.UserGroupInformation;

/** Reports, as every file's owner and group, the key and the user that it was created with. */
public final class KeyEchoFileSystem extends RawLocalFileSystem {
    static final String KEY = "fs.echo.secret";
    static final List<KeyEchoFileSystem> CREATED = new CopyOnWriteArrayList<>();

    private URI uri = URI.create("echo:///");
    private String key;
    private String user;
    volatile boolean closed;

    @Override
    public void initialize(URI uri, Configuration configuration) throws IOException {
        this.uri = uri.resolve("/");
        key = configuration.get(KEY);
        user = UserGroupInformation.getCurrentUser().getUserName();
        CREATED.add(this);
    }

    @Override
    public Path getInitialWorkingDirectory() {
        return new Path("/");
    }

    @Override
    public String getScheme() {
        return "echo";
    }

    @Override
    public URI getUri() {
        return uri;
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        if (closed) {
            throw new IOException("closed");
        }
        return new FileStatus(0, false, 1, 0, 0, 0, null, key, user, path);
    }

    @Override
    public void close() {
        closed = true;
    }
}
