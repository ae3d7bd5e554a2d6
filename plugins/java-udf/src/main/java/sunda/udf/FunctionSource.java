package sunda.udf;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/** One definition of a function, of any kind: owns the snapshots of its jars, and decides who shares a loader. */
final class FunctionSource implements Closeable {
    private final FunctionProperties properties;
    private final ContractLoader contract;
    private final List<JarSnapshot> jars = new ArrayList<>();
    private volatile FunctionClass shared;

    private FunctionSource(FunctionProperties properties, ContractLoader contract) {
        this.properties = properties;
        this.contract = contract;
    }

    /** Runs none of the function's code. */
    static FunctionSource open(FunctionProperties properties, JarLocator locator, ContractLoader contract)
            throws IOException {
        FunctionSource source = new FunctionSource(properties, contract);
        try {
            source.takeJars(locator);
            source.shared = source.loadClass();
            return source;
        } catch (IOException | RuntimeException | Error e) {
            source.close();
            throw e;
        }
    }

    private void takeJars(JarLocator locator) throws IOException {
        for (JarOrigin origin : locator.origins(properties.files())) {
            jars.add(JarSnapshot.take(origin, jars.isEmpty() ? properties.checksums() : List.of()));
        }
    }

    /** The class to look at when binding, which must not be initialised for that. */
    FunctionClass inspected() {
        FunctionClass loaded = shared;
        if (loaded == null) {
            throw new IllegalStateException("the function " + properties.symbol() + " was used after it was closed");
        }
        return loaded;
    }

    /** Makes an instance under its class's loader: the shared one with {@code static_load}, else a copy of its own. */
    <T> T instantiate(Function<FunctionClass, T> maker) {
        FunctionClass loaded = inspected();
        FunctionClass function = properties.staticLoad() ? loaded : loadClass();
        ClassLoader previous = function.enter();
        try {
            return maker.apply(function);
        } catch (LinkageError e) {
            function.rejectMissingClass(e);
            throw e;
        } finally {
            Thread.currentThread().setContextClassLoader(previous);
        }
    }

    private FunctionClass loadClass() {
        StringJoiner origins = new StringJoiner(", ");
        for (JarSnapshot jar : jars) {
            origins.add(jar.origin());
        }
        return new FunctionClass(properties.symbol(), new FunctionLoader(jars, contract), origins.toString());
    }

    @Override
    public void close() throws IOException {
        shared = null;
        for (JarSnapshot jar : jars) {
            jar.release();
        }
    }
}
