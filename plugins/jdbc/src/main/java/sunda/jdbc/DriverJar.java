package sunda.jdbc;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.logging.Level;
import java.util.logging.Logger;
import sunda.jars.Checksum;
import sunda.spi.internal.LoaderScope;
import sunda.spi.internal.PrivateCopy;

/** The classes of one version of a driver's jar, which see the JDK and nothing of ours. Counts its users. */
final class DriverJar extends URLClassLoader {
    private static final Logger LOG = Logger.getLogger(DriverJar.class.getName());

    static {
        registerAsParallelCapable();
    }

    /** Code that calls the driver. */
    interface Call<T> {
        T run() throws SQLException;
    }

    private final Path path;
    private final Map<String, Object> version;
    private final AtomicInteger users = new AtomicInteger(1);
    private final PrivateCopy files;
    private final Path copy;
    private final LoaderScope scope;
    private String md5;

    private DriverJar(Path path, PrivateCopy files) throws IOException {
        super("jdbc-driver:" + path.getFileName(), new URL[0], getPlatformClassLoader());
        this.path = path;
        this.files = files;
        // Read first, so that a change during the copying shows as one.
        version = version(path);
        copy = addCopy(path, new HashSet<>(Set.of(path)));
        scope = LoaderScope.inPluginOf(DriverJar.class).track(this);
    }

    /** The caller is the first user. */
    static DriverJar open(Path path) throws IOException {
        PrivateCopy files = new PrivateCopy();
        try {
            return new DriverJar(path, files);
        } catch (Throwable failure) {
            files.close();
            throw failure;
        }
    }

    /** Takes along the jars of its manifest's {@code Class-Path}, such as a licence, which lie by the original. */
    private Path addCopy(Path jar, Set<Path> seen) throws IOException {
        Path added = files.add(jar);
        // A URLClassLoader would take a corrupt jar for an empty one.
        try (JarFile opened = new JarFile(added.toFile())) {
            addURL(added.toUri().toURL());
            Manifest manifest = Objects.requireNonNullElseGet(opened.getManifest(), Manifest::new);
            String classPath = manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
            for (String entry : classPath == null ? new String[0] : classPath.split("\\s+")) {
                Path companion = jar.resolveSibling(entry).normalize();
                if (entry.endsWith("/") && Files.isDirectory(companion)) {
                    addURL(companion.toUri().toURL());
                } else if (Files.isRegularFile(companion) && seen.add(companion)) {
                    addCopy(companion, seen);
                }
            }
        }
        return added;
    }

    @Override
    protected String findLibrary(String name) {
        return scope.findLibrary(name);
    }

    private static Map<String, Object> version(Path path) throws IOException {
        boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
        return Files.readAttributes(path, unix ? "unix:size,lastModifiedTime,fileKey,ctime" : "size,lastModifiedTime");
    }

    Path original() {
        return path;
    }

    Path copy() {
        return copy;
    }

    boolean hasChanged() throws IOException {
        return !version.equals(version(path));
    }

    /** Reads the jar at most once, however many checksums it is held against. */
    synchronized String md5() throws IOException {
        if (md5 == null) {
            md5 = new Checksum(Key.CHECKSUM.toString(), "MD5", "").actual(copy);
        }
        return md5;
    }

    /** Runs with this as the context loader, which is where drivers look for their services. */
    <T> T call(Call<T> call) throws SQLException {
        Thread thread = Thread.currentThread();
        ClassLoader earlier = thread.getContextClassLoader();
        thread.setContextClassLoader(this);
        try {
            return call.run();
        } finally {
            thread.setContextClassLoader(earlier);
        }
    }

    /** Avoids the JDK's cache of open jars, which would keep the deleted copy open. */
    @Override
    public InputStream getResourceAsStream(String name) {
        URL resource = getResource(name);
        if (resource == null) {
            return null;
        }
        try {
            URLConnection connection = resource.openConnection();
            connection.setUseCaches(false);
            return connection.getInputStream();
        } catch (IOException e) {
            return null;
        }
    }

    void retain() {
        users.incrementAndGet();
    }

    void release() {
        if (users.decrementAndGet() > 0) {
            return;
        }
        try (DriverJar closing = this) {
            closing.deregisterDrivers();
        } catch (IOException | ReflectiveOperationException | SQLException | RuntimeException | LinkageError e) {
            LOG.log(Level.WARNING, "the classes of " + path + " may stay in memory", e);
        } finally {
            scope.retire();
            files.close();
        }
    }

    private void deregisterDrivers() throws IOException, ReflectiveOperationException, SQLException {
        byte[] code;
        try (InputStream in = DriverDeregistration.class.getResourceAsStream("DriverDeregistration.class")) {
            code = in.readAllBytes();
        }
        Constructor<?> constructor = defineClass(null, code, 0, code.length).getDeclaredConstructor();
        constructor.setAccessible(true);
        Runnable deregistration = (Runnable) constructor.newInstance();
        call(() -> {
            deregistration.run();
            return null;
        });
    }
}
