package sunda.udf;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.jar.JarEntry;
import sunda.jars.Checksum;
import sunda.jars.JarOrigin;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.internal.LoaderScope;

/** Owns the snapshots of one definition's jars and resource files. */
final class FunctionJars implements Closeable {
    final String symbol;
    /** The function's class, with slashes. */
    final String functionName;
    /** Holds the scopes of all loaders over these jars. */
    final LoaderScope scope = LoaderScope.inPluginOf(FunctionJars.class);

    private final List<JarSnapshot> snapshots = new ArrayList<>();
    private final StringJoiner origins = new StringJoiner(", ").setEmptyValue("Hive's own jars");
    private String ownOutermost;

    private FunctionJars(String symbol) {
        this.symbol = symbol;
        functionName = symbol.replace('.', '/');
    }

    static FunctionJars take(FunctionProperties properties, JarLocator locator, Supplies supplies) throws IOException {
        FunctionJars jars = new FunctionJars(properties.symbol());
        try {
            jars.takeResources(properties.resources(), locator);
            boolean namesJar =
                    !properties.files().isEmpty() || !properties.checksums().isEmpty();
            if (namesJar || supplies.holderOf(jars.functionName) == null) {
                jars.takeJars(properties, locator);
            }
            return jars;
        } catch (IOException | RuntimeException | Error e) {
            jars.close();
            throw e;
        }
    }

    private void takeResources(List<String> resources, JarLocator locator) throws IOException {
        Set<String> names = new HashSet<>();
        for (String resource : resources) {
            ResourceJar wrapped = ResourceJar.of(locator.origin(resource, "file"));
            if (!names.add(wrapped.entry())) {
                throw new PluginException(
                        ErrorKind.INVALID_INPUT,
                        "two of the function's files are named " + wrapped.entry() + "; rename one of them");
            }
            snapshots.add(JarSnapshot.take(wrapped, List.of()));
        }
    }

    private void takeJars(FunctionProperties properties, JarLocator locator) throws IOException {
        List<Checksum> checksums = properties.checksums();
        for (JarOrigin origin : locator.origins(properties)) {
            snapshots.add(JarSnapshot.take(origin, checksums));
            origins.add(origin.name());
            checksums = List.of();
        }
        if (has(functionName) && !has(HiveNames.REGISTRY)) {
            ownOutermost = outermost(functionName);
        }
    }

    /** In search order. */
    List<JarSnapshot> snapshots() {
        return snapshots;
    }

    /**
     * Whether this is the function's own class or one nested with it. Those are the user's even when Hive has a class of
     * that name, as with a mended copy of one of its functions, unless the jars simply bundle Hive.
     */
    boolean isFunctionsOwn(String name) {
        return outermost(name).equals(ownOutermost);
    }

    private static String outermost(String name) {
        int nested = name.indexOf('$');
        return nested < 0 ? name : name.substring(0, nested);
    }

    boolean has(String name) {
        for (JarSnapshot jar : snapshots) {
            if (jar.getJarEntry(name + ".class") != null) {
                return true;
            }
        }
        return false;
    }

    /** Null when the class is absent or unreadable. */
    ClassOutline outline(String name) throws IOException {
        for (JarSnapshot jar : snapshots) {
            JarEntry entry = jar.getJarEntry(name + ".class");
            if (entry != null) {
                try (InputStream in = jar.getInputStream(entry)) {
                    return ClassOutline.parse(in.readAllBytes());
                }
            }
        }
        return null;
    }

    /** For messages. */
    String origins() {
        return origins.toString();
    }

    @Override
    public void close() throws IOException {
        scope.retire();
        for (JarSnapshot jar : snapshots) {
            jar.release();
        }
    }
}
