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

/**
 * What a function sees: the platform, then its own jars, then the contract. Its own copy of a contract class wins, so
 * that a bundled library is never mixed with parts of another release. It owns nothing that needs closing.
 */
final class FunctionLoader extends ClassLoader {
    static {
        registerAsParallelCapable();
    }

    private final List<JarSnapshot> jars;
    private final ContractLoader contract;

    FunctionLoader(List<JarSnapshot> jars, ContractLoader contract) {
        super("function", getPlatformClassLoader());
        this.jars = jars;
        this.contract = contract;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        String path = name.replace('.', '/') + ".class";
        for (JarSnapshot jar : jars) {
            JarEntry entry = jar.getJarEntry(path);
            if (entry != null) {
                return define(name, jar, entry);
            }
        }
        if (contract.covers(path)) {
            return contract.loadClass(name);
        }
        throw new ClassNotFoundException(name);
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
        for (JarSnapshot jar : jars) {
            URL url = jar.resource(name);
            if (url != null) {
                return url;
            }
        }
        return contract.covers(name) ? contract.findResource(name) : null;
    }

    @Override
    protected Enumeration<URL> findResources(String name) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (JarSnapshot jar : jars) {
            URL url = jar.resource(name);
            if (url != null) {
                urls.add(url);
            }
        }
        if (contract.covers(name)) {
            urls.addAll(Collections.list(contract.findResources(name)));
        }
        return Collections.enumeration(urls);
    }
}
