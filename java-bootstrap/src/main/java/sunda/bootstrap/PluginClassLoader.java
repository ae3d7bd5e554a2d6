package sunda.bootstrap;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import sunda.spi.Plugin;
import sunda.spi.PrivateCopy;
import sunda.spi.internal.KeptFile;
import sunda.spi.internal.TrackedScope;

/**
 * A plugin's class loader, which is named after it. It sees the JDK's platform classes, the SPI and its jars, and then
 * Hadoop's configuration folder, as resources only.
 */
final class PluginClassLoader extends URLClassLoader {
    static final String SPI_PATH = "sunda/spi/";
    private static final String SPI_PACKAGE = "sunda.spi.";
    private static final ClassLoader SPI = Plugin.class.getClassLoader();

    static {
        registerAsParallelCapable();
    }

    private final URLClassLoader configuration;
    private final PrivateCopy files;
    private final TrackedScope scope;

    /** Takes over {@code files}, which has the jars and the plugin's native libraries. */
    PluginClassLoader(String plugin, PrivateCopy files, List<Path> jars, Path hadoopConfiguration) throws IOException {
        super(plugin, urls(jars), ClassLoader.getPlatformClassLoader());
        configuration = new URLClassLoader(
                urls(Files.isDirectory(hadoopConfiguration) ? List.of(hadoopConfiguration) : List.of()), null);
        this.files = files;
        scope = TrackedScope.ofPlugin(this, files.folder());
    }

    private static URL[] urls(List<Path> paths) throws IOException {
        URL[] urls = new URL[paths.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = paths.get(i).toUri().toURL();
        }
        return urls;
    }

    @Override
    public URL findResource(String name) {
        KeptFile.restoreAll();
        URL own = super.findResource(name);
        return own != null ? own : configuration.findResource(name);
    }

    @Override
    public Enumeration<URL> findResources(String name) throws IOException {
        KeptFile.restoreAll();
        List<URL> found = Collections.list(super.findResources(name));
        found.addAll(Collections.list(configuration.findResources(name)));
        return Collections.enumeration(found);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return name.startsWith(SPI_PACKAGE) ? SPI.loadClass(name) : super.loadClass(name, resolve);
    }

    @Override
    public URL getResource(String name) {
        return name.startsWith(SPI_PATH) ? SPI.getResource(name) : super.getResource(name);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        return name.startsWith(SPI_PATH) ? SPI.getResources(name) : super.getResources(name);
    }

    @Override
    protected String findLibrary(String name) {
        return scope.findLibrary(name);
    }

    @Override
    public void close() throws IOException {
        scope.retire();
        try (files;
                configuration) {
            super.close();
        }
    }
}
