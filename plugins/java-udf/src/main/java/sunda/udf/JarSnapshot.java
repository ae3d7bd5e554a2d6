package sunda.udf;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.JarURLConnection;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.ZipException;
import sunda.jars.Checksum;
import sunda.jars.JarOrigin;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.internal.PrivateCopy;

/**
 * A jar as it was at one moment: a private copy, which takes no heap. Many threads and loaders may read it at once.
 */
final class JarSnapshot extends JarFile {
    private final URL location;
    private final File copy;

    private JarSnapshot(URL location, File copy) throws IOException {
        super(copy, false, OPEN_READ, runtimeVersion());
        this.copy = copy;
        this.location = location;
    }

    /** The checksums are those of the copy, so the original cannot change between the check and the use. */
    static JarSnapshot take(JarOrigin jar, List<Checksum> checksums) {
        try {
            Path copy = PrivateCopy.newFile("sunda-function-", ".jar");
            try {
                try (OutputStream out = new FileOutputStream(copy.toFile())) {
                    jar.copyTo(out);
                }
                for (Checksum checksum : checksums) {
                    checksum.verify(copy, jar.name());
                }
                return new JarSnapshot(jar.location(), copy.toFile());
            } catch (IOException | RuntimeException | Error e) {
                Files.deleteIfExists(copy);
                throw e;
            }
        } catch (ZipException e) {
            throw new PluginException(
                    ErrorKind.INVALID_INPUT, jar.name() + " is not a jar, or is damaged; build or copy it again", e);
        } catch (IOException e) {
            throw new PluginException(
                    ErrorKind.EXTERNAL,
                    "cannot copy " + jar.name() + " into the scratch folder; make it readable, and set TMPDIR to a"
                            + " writable folder with room",
                    e);
        }
    }

    Path copy() {
        return copy.toPath();
    }

    URL location() {
        return location;
    }

    /** A URL that is spelt as the original's entry and reads this copy's; null when there is no such entry. */
    URL resource(String name) {
        if (getJarEntry(name) == null) {
            return null;
        }
        try {
            String entry = new URI(null, null, "/" + name, null).toASCIIString();
            return new URL("jar", "", -1, location + "!" + entry, new EntryHandler());
        } catch (URISyntaxException | MalformedURLException e) {
            throw new IllegalArgumentException("the resource name '" + name + "' has no URL", e);
        }
    }

    /** Does nothing: libraries close the jar that a connection gives them, while the function still needs it. */
    @Override
    public void close() {}

    /** Frees the copy. */
    void release() throws IOException {
        super.close();
        copy.delete();
    }

    private final class EntryHandler extends URLStreamHandler {
        @Override
        protected URLConnection openConnection(URL url) throws IOException {
            return new EntryConnection(url);
        }
    }

    /** Class path scanners cast the connection of every {@code jar:} URL to this superclass. */
    private final class EntryConnection extends JarURLConnection {
        EntryConnection(URL url) throws MalformedURLException {
            super(url);
        }

        @Override
        public void connect() throws IOException {
            entry();
        }

        @Override
        public JarFile getJarFile() {
            return JarSnapshot.this;
        }

        @Override
        public InputStream getInputStream() throws IOException {
            return JarSnapshot.this.getInputStream(entry());
        }

        @Override
        public long getContentLengthLong() {
            try {
                return entry().getSize();
            } catch (IOException absent) {
                return -1;
            }
        }

        private JarEntry entry() throws IOException {
            JarEntry entry = getEntryName() == null ? null : getJarEntry();
            if (entry == null) {
                throw new FileNotFoundException(url.toString());
            }
            return entry;
        }
    }
}
