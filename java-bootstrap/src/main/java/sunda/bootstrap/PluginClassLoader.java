package sunda.bootstrap;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Enumeration;
import sunda.spi.Plugin;

/** A plugin's class loader. It sees the JDK's platform classes, the SPI and its own jars, and is named after it. */
final class PluginClassLoader extends URLClassLoader {
    static final String SPI_PATH = "sunda/spi/";
    private static final String SPI_PACKAGE = "sunda.spi.";
    private static final ClassLoader SPI = Plugin.class.getClassLoader();

    static {
        registerAsParallelCapable();
    }

    PluginClassLoader(String plugin, URL[] jars) {
        super(plugin, jars, ClassLoader.getPlatformClassLoader());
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
}
