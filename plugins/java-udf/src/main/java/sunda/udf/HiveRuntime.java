package sunda.udf;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import sunda.spi.ErrorKind;
import sunda.spi.FunctionCode;
import sunda.spi.PluginException;

/**
 * One release of Hive with the libraries that a cluster supplies. The bridge has a loader below this one, so nothing
 * that a function can reach leads to Sunda's classes.
 */
final class HiveRuntime extends SuppliedLoader {
    private static final String BRIDGE_JAR = "sunda-hive-functions.jar";
    private static final String BRIDGE_CLASS = "sunda.udf.hive.HiveFunctions";

    static {
        registerAsParallelCapable();
    }

    final HiveVersion version;
    private final Path bridgeJar;
    private final BridgeLoader bridge;
    private final ZoneId zone;

    HiveRuntime(Path folder, HiveVersion version, ZoneId zone) throws IOException {
        super("hive-" + version.number, classPath(folder, version));
        this.version = version;
        this.zone = zone;
        bridgeJar = folder.resolve("shared").resolve(BRIDGE_JAR);
        // A missing bridge is reported to the functions that need it.
        Path copy = Files.isReadable(bridgeJar) ? files.add(bridgeJar) : bridgeJar;
        bridge = new BridgeLoader(copy.toUri().toURL(), this);
    }

    /** The shared jars come first, because Hive 2 embeds an old slf4j that would not find our logging. */
    private static List<Path> classPath(Path folder, HiveVersion version) throws IOException {
        List<Path> jars = new ArrayList<>(installedJars(folder.resolve("shared")));
        jars.remove(folder.resolve("shared").resolve(BRIDGE_JAR));
        jars.addAll(installedJars(folder.resolve(version.number)));
        return jars;
    }

    @Override
    boolean covers(String path) {
        return true;
    }

    /** The bridge and the function pass these to each other, so both must have the same ones. */
    @Override
    boolean prevails(String path) {
        return HiveNames.isHiveOrHadoop(path);
    }

    /** Takes a class's name with slashes, and does not load it. */
    boolean has(String name) {
        return findResource(name + ".class") != null;
    }

    /** Null when there is no such class. */
    ClassOutline outline(String name) throws IOException {
        URL url = findResource(name + ".class");
        if (url == null) {
            return null;
        }
        URLConnection connection = url.openConnection();
        // A cached jar would stay open after the plugin stops.
        connection.setUseCaches(false);
        try (InputStream in = connection.getInputStream()) {
            return ClassOutline.parse(in.readAllBytes());
        }
    }

    /** Hands a function's class to the bridge. Each instance asks {@code instanceLoaders} once. */
    FunctionCode open(
            String symbol,
            ClassLoader inspected,
            Supplier<ClassLoader> instanceLoaders,
            Consumer<Throwable> rejectMissingClass) {
        Class<?> entry;
        try {
            entry = bridge.loadClass(BRIDGE_CLASS);
        } catch (ClassNotFoundException e) {
            throw new PluginException(
                    ErrorKind.NOT_FOUND, bridgeJar + " is missing or damaged; install the plugin's folder whole", e);
        }
        Method open = Reflection.method(
                entry, "open", String.class, ClassLoader.class, Supplier.class, ZoneId.class, Consumer.class);
        return (FunctionCode)
                Reflection.invoke(open, null, symbol, inspected, instanceLoaders, zone, rejectMissingClass);
    }

    @Override
    public void close() throws IOException {
        try (bridge) {
            super.close();
        }
    }

    private static final class BridgeLoader extends URLClassLoader {
        static {
            registerAsParallelCapable();
        }

        BridgeLoader(URL jar, HiveRuntime runtime) {
            super(runtime.getName() + "-bridge", new URL[] {jar}, runtime);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return name.startsWith("sunda.spi.")
                    ? FunctionCode.class.getClassLoader().loadClass(name)
                    : super.loadClass(name, resolve);
        }
    }
}
