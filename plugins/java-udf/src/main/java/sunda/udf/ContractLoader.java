package sunda.udf;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Joda-Time and Hive's simple UDF classes, which functions may use without bundling them. All functions share it. */
final class ContractLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    private ContractLoader(URL[] jars) {
        super("function-contract", jars, getPlatformClassLoader());
    }

    /** Opens no jar until a function needs one. */
    static ContractLoader open(Path folder) throws IOException {
        List<Path> jars = JarLocator.jarsIn(folder);
        if (jars.isEmpty()) {
            throw new PluginException(
                    ErrorKind.NOT_FOUND, "there is no jar in " + folder + "; install the plugin's folder whole");
        }
        URL[] urls = new URL[jars.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = jars.get(i).toUri().toURL();
        }
        return new ContractLoader(urls);
    }

    /** Whether a resource's path, or a class's with slashes, is in the contract; the jars' manifests are not. */
    boolean covers(String path) {
        return path.startsWith("org/joda/time/") || path.startsWith("org/apache/hadoop/hive/");
    }
}
