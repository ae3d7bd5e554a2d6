package sunda.udf;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.internal.LoaderScope;
import sunda.spi.internal.PrivateCopy;

/** Libraries that functions may use without bundling them. Functions share it, and it has its own copy of the jars. */
abstract class SuppliedLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    final PrivateCopy files;
    private final LoaderScope scope;

    SuppliedLoader(String name, List<Path> jars) throws IOException {
        this(name, jars, new PrivateCopy());
    }

    private SuppliedLoader(String name, List<Path> jars, PrivateCopy files) throws IOException {
        super(name, urls(files.addAll(jars)), getPlatformClassLoader());
        this.files = files;
        scope = LoaderScope.inPluginOf(SuppliedLoader.class).track(this);
    }

    @Override
    protected String findLibrary(String name) {
        return scope.findLibrary(name);
    }

    @Override
    public void close() throws IOException {
        scope.retire();
        try (files) {
            super.close();
        }
    }

    /** Whether functions may look here for a resource's path, or for a class's with slashes. */
    abstract boolean covers(String path);

    /** Whether a class here is used even by a function that bundles its own. */
    abstract boolean prevails(String path);

    /** The jars of one of the plugin's own folders; never empty. */
    static List<Path> installedJars(Path folder) throws IOException {
        List<Path> jars = JarLocator.jarsIn(folder);
        if (jars.isEmpty()) {
            throw new PluginException(
                    ErrorKind.NOT_FOUND, "there is no jar in " + folder + "; install the plugin's folder whole");
        }
        return jars;
    }

    private static URL[] urls(List<Path> jars) throws IOException {
        URL[] urls = new URL[jars.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = jars.get(i).toUri().toURL();
        }
        return urls;
    }
}
