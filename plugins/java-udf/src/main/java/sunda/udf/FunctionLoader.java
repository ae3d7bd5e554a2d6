package sunda.udf;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.Manifest;
import sunda.spi.internal.LoaderScope;

/**
 * What a function sees: the platform, then the supplied classes that prevail, then its own jars, then the rest of what
 * is supplied. It is retired with its jars at the latest.
 */
final class FunctionLoader extends ClassLoader implements LoaderScope.Retirable {
    private static final String CLASS = ".class";
    private static final String SERVICES = "META-INF/services/";

    static {
        registerAsParallelCapable();
    }

    private final FunctionJars jars;
    private final SuppliedLoader supplied;
    private final LoaderScope scope;

    FunctionLoader(FunctionJars jars, SuppliedLoader supplied) {
        super("function", getPlatformClassLoader());
        this.jars = jars;
        this.supplied = supplied;
        scope = jars.scope.inner().track(this);
    }

    /** Sees the same, and has static state of its own. */
    FunctionLoader fresh() {
        return new FunctionLoader(jars, supplied);
    }

    /** For a loader that served one instance, which is closed. */
    @Override
    public void retire() {
        scope.retire();
    }

    @Override
    protected String findLibrary(String name) {
        return scope.findLibrary(name);
    }

    LoadErrors errors() {
        String runtime = supplied instanceof HiveRuntime hive ? " (on Hive " + hive.version.number + ")" : "";
        return new LoadErrors(jars.symbol, jars.origins() + runtime);
    }

    /** The function's class, not initialised. */
    Class<?> loadFunction() {
        try {
            return Class.forName(jars.symbol, false, this);
        } catch (ClassNotFoundException e) {
            throw errors().absent(e);
        } catch (LinkageError e) {
            throw errors().unusable(e);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        String slashed = name.replace('.', '/');
        String path = slashed + CLASS;
        if (!isOverridden(slashed)) {
            for (JarSnapshot jar : jars.snapshots()) {
                JarEntry entry = jar.getJarEntry(path);
                if (entry != null) {
                    return define(name, jar, entry);
                }
            }
        }
        if (supplied.covers(path)) {
            return supplied.loadClass(name);
        }
        throw new ClassNotFoundException(name);
    }

    private boolean isOverridden(String name) {
        return supplied.prevails(name) && !jars.isFunctionsOwn(name) && supplied.findResource(name + CLASS) != null;
    }

    /** Our providers of a service cannot implement the function's own copy of its interface. */
    private boolean isSupplied(String resource) {
        if (resource.startsWith(SERVICES)) {
            String service = resource.substring(SERVICES.length()).replace('.', '/');
            if (jars.has(service) && !isOverridden(service)) {
                return false;
            }
        }
        return supplied.covers(resource);
    }

    private Class<?> define(String name, JarSnapshot jar, JarEntry entry) throws ClassNotFoundException {
        try (InputStream in = jar.getInputStream(entry)) {
            byte[] code = in.readAllBytes();
            definePackageOf(name, jar.getManifest());
            CodeSource source = new CodeSource(jar.location(), (CodeSigner[]) null);
            return defineClass(name, code, 0, code.length, new ProtectionDomain(source, null, this, null));
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    /** Libraries read their own version from their package. */
    private void definePackageOf(String className, Manifest manifest) {
        String name = className.substring(0, Math.max(0, className.lastIndexOf('.')));
        if (manifest == null || name.isEmpty() || getDefinedPackage(name) != null) {
            return;
        }
        Attributes main = manifest.getMainAttributes();
        try {
            definePackage(
                    name,
                    main.getValue(Attributes.Name.SPECIFICATION_TITLE),
                    main.getValue(Attributes.Name.SPECIFICATION_VERSION),
                    main.getValue(Attributes.Name.SPECIFICATION_VENDOR),
                    main.getValue(Attributes.Name.IMPLEMENTATION_TITLE),
                    main.getValue(Attributes.Name.IMPLEMENTATION_VERSION),
                    main.getValue(Attributes.Name.IMPLEMENTATION_VENDOR),
                    null);
        } catch (IllegalArgumentException definedMeanwhile) {
            // Another thread defined a class of this package first, which serves as well.
        }
    }

    @Override
    protected URL findResource(String name) {
        if (name.endsWith(CLASS) && isOverridden(name.substring(0, name.length() - CLASS.length()))) {
            return supplied.findResource(name);
        }
        for (JarSnapshot jar : jars.snapshots()) {
            URL url = jar.resource(name);
            if (url != null) {
                return url;
            }
        }
        return isSupplied(name) ? supplied.findResource(name) : null;
    }

    @Override
    protected Enumeration<URL> findResources(String name) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (JarSnapshot jar : jars.snapshots()) {
            URL url = jar.resource(name);
            if (url != null) {
                urls.add(url);
            }
        }
        if (isSupplied(name)) {
            urls.addAll(Collections.list(supplied.findResources(name)));
        }
        return Collections.enumeration(urls);
    }
}
