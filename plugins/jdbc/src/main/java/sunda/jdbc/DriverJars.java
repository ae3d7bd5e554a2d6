package sunda.jdbc;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import sunda.jars.HttpJar;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/**
 * The current loader of each driver jar. A loader stays while its jar is unchanged, even unused: drivers pin their
 * loaders with threads and native libraries, so one for each use would fill the class space. Thread-safe.
 */
final class DriverJars {
    private static final Pattern REMOTE = Pattern.compile("(?s)[a-zA-Z][a-zA-Z0-9+.-]+://.*");

    private final Path directory;
    private final DriverDownloads downloads;
    private final Map<Path, DriverJar> current = new HashMap<>();

    DriverJars(Path directory) {
        this.directory = directory;
        downloads = new DriverDownloads(directory.resolve("downloads"));
    }

    /** The caller releases the result. No code of a jar with another checksum runs. */
    DriverJar acquire(String driverUrl, Optional<String> checksum) {
        if (!HttpJar.isUrl(driverUrl)) {
            Path path = locate(driverUrl);
            return acquire(path, path.toString(), checksum);
        }
        String name = HttpJar.at(driverUrl).name();
        Optional<Path> earlier = downloads.earlier(driverUrl);
        if (earlier.isPresent()) {
            try {
                return acquire(earlier.get(), name, checksum);
            } catch (PluginException mismatch) {
                // The server may have a newer jar by now.
            }
        }
        Path copy = downloads.download(driverUrl);
        DriverJar jar = acquire(copy, name, checksum);
        downloads.remember(driverUrl, copy);
        return jar;
    }

    private synchronized DriverJar acquire(Path path, String name, Optional<String> checksum) {
        if (!Files.isRegularFile(path)) {
            throw new PluginException(
                    ErrorKind.NOT_FOUND,
                    "there is no driver jar at " + path + "; put it there, or correct 'driver_url'");
        }
        try {
            path = path.toRealPath();
            DriverJar jar = current.get(path);
            if (jar != null && jar.hasChanged()) {
                current.remove(path).release();
                jar = null;
            }
            if (jar == null) {
                jar = DriverJar.open(path);
                current.put(path, jar);
            }
            if (checksum.isPresent() && !checksum.get().equalsIgnoreCase(jar.md5())) {
                throw Errors.invalid("Checksum mismatch for JDBC driver " + name + ": its MD5 is " + jar.md5()
                        + "; restore the jar, or correct the property 'checksum' if the change is intended");
            }
            jar.retain();
            return jar;
        } catch (IOException e) {
            throw new PluginException(
                    ErrorKind.INVALID_INPUT, name + " cannot be read as a jar; replace it, or correct 'driver_url'", e);
        }
    }

    private Path locate(String driverUrl) {
        try {
            if (driverUrl.regionMatches(true, 0, "file:", 0, 5)) {
                return Path.of(URI.create(driverUrl.replace(" ", "%20")));
            }
            if (REMOTE.matcher(driverUrl).matches()) {
                throw new PluginException(
                        ErrorKind.UNSUPPORTED,
                        "drivers are downloaded only over HTTP and HTTPS; put the jar in " + directory
                                + " and set 'driver_url' to its name");
            }
            Path path = Path.of(driverUrl);
            return path.getParent() == null ? directory.resolve(path) : path.toAbsolutePath();
        } catch (IllegalArgumentException e) {
            throw new PluginException(
                    ErrorKind.INVALID_INPUT,
                    "'driver_url' is neither a path nor a URL of the form file:///opt/driver.jar",
                    e);
        }
    }

    synchronized void close() {
        current.values().forEach(DriverJar::release);
        current.clear();
    }
}
