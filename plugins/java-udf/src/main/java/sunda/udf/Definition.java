package sunda.udf;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import sunda.spi.BoundFunction;
import sunda.spi.FunctionCall;
import sunda.spi.FunctionCode;
import sunda.spi.FunctionKind;
import sunda.spi.Portable;

/** One loaded function of any kind. It owns the jars, and settles what the class sees and whose contract it follows. */
final class Definition implements FunctionCode {
    private final FunctionKind wanted;
    private final FunctionProperties properties;
    private final FunctionJars jars;
    private final Supplies supplies;
    private final Map<String, String> inferred = new TreeMap<>();
    private volatile FunctionCode code;
    private volatile boolean stopped;

    /** Runs none of the function's code. */
    Definition(FunctionKind wanted, FunctionProperties properties, FunctionJars jars, Supplies supplies)
            throws IOException {
        this.wanted = wanted;
        this.properties = properties;
        this.jars = jars;
        this.supplies = supplies;
        try {
            code = open(new Lineage(jars, supplies));
        } catch (LinkageError | TypeNotPresentException e) {
            rejectMissingClass(e);
            throw e;
        }
        inferred.putAll(code.inferredProperties());
    }

    private FunctionCode open(Lineage lineage) throws IOException {
        boolean versionGiven = properties.hiveVersion().isPresent();
        if (!lineage.isGeneric() && !lineage.isUdf() && !versionGiven) {
            // A class that is named without a jar is Hive's, function or not.
            SuppliedLoader holder = jars.has(jars.functionName) ? null : supplies.holderOf(jars.functionName);
            return plain(new FunctionLoader(jars, holder == null ? supplies.contract : holder), false);
        }
        References references = new References(jars, supplies, lineage);
        boolean hiveCanCall = lineage.isUdf() && !references.hasForeignValues();
        boolean bridged = lineage.isGeneric()
                || hiveCanCall && wanted == FunctionKind.SCALAR && (versionGiven || references.usesHive());
        HiveRuntime runtime = null;
        if (bridged || versionGiven || references.usesHive() || references.lacksLibrary()) {
            runtime = runtimeFor(references);
            inferred.put(HiveVersion.PROPERTY, runtime.version.number);
        }
        FunctionLoader loader = new FunctionLoader(jars, runtime == null ? supplies.contract : runtime);
        boolean simple = lineage.isUdf() && wanted == FunctionKind.SCALAR;
        boolean staticLoad = properties.staticLoad().orElse(bridged || simple || versionGiven);
        inferred.put(FunctionProperties.STATIC_LOAD, Boolean.toString(staticLoad));
        if (bridged) {
            return new BridgedCode(wanted, runtime, loader, staticLoad);
        } else if (!simple) {
            return plain(loader, versionGiven);
        }
        return new SimpleUdfCode(
                new ScalarCode(
                        new FunctionSource(loader, properties.staticLoad().orElse(versionGiven))),
                new ScalarCode(new FunctionSource(loader, staticLoad)),
                references.volatility(),
                hiveCanCall ? fallback(runtime, loader, staticLoad) : null);
    }

    private HiveRuntime runtimeFor(References references) throws IOException {
        return properties.hiveVersion().isPresent()
                ? supplies.hive(properties.hiveVersion().get())
                : RuntimeChoice.choose(jars, references, supplies);
    }

    /** A class that was loaded without a runtime extends the contract's {@code UDF}, so the bridge needs a copy. */
    private Callable<FunctionCode> fallback(HiveRuntime runtime, FunctionLoader loader, boolean staticLoad) {
        return () -> {
            HiveRuntime hive = runtime != null ? runtime : supplies.hive(HiveVersion.FOUR);
            return new BridgedCode(wanted, hive, runtime != null ? loader : new FunctionLoader(jars, hive), staticLoad);
        };
    }

    private FunctionCode plain(FunctionLoader loader, boolean staticByDefault) {
        FunctionSource source =
                new FunctionSource(loader, properties.staticLoad().orElse(staticByDefault));
        return switch (wanted) {
            case SCALAR -> new ScalarCode(source);
            case AGGREGATE -> new AggregateCode(source);
            case TABLE -> new TableCode(source);
        };
    }

    private FunctionCode code() {
        FunctionCode open = code;
        if (open == null) {
            throw new IllegalStateException("the function " + properties.symbol() + " was used after it was closed");
        }
        return open;
    }

    @Override
    public FunctionKind kind() {
        return code().kind();
    }

    @Override
    public Map<String, String> inferredProperties() {
        return Collections.unmodifiableMap(inferred);
    }

    @Override
    public BoundFunction bind(FunctionCall call) throws Exception {
        try {
            return (stopped ? renewed() : code()).bind(call);
        } catch (LinkageError | TypeNotPresentException e) {
            rejectMissingClass(e);
            throw e;
        }
    }

    /** The heap may be full now, so the new loader is left to the next binding. */
    @Override
    public void stopped() {
        stopped = true;
    }

    /** The earlier code owns nothing, and lasts as long as what was bound from it. */
    private synchronized FunctionCode renewed() throws IOException {
        if (stopped && code != null) {
            code = open(new Lineage(jars, supplies));
            stopped = false;
        }
        return code();
    }

    /** The snapshots in their order, so that a worker runs this code whatever has become of the originals. */
    @Override
    public Optional<Portable> portable(Map<String, String> given) {
        Map<String, String> rest = new TreeMap<>(Map.of("symbol", properties.symbol()));
        properties.staticLoad().ifPresent(value -> rest.put(FunctionProperties.STATIC_LOAD, value.toString()));
        properties.hiveVersion().ifPresent(version -> rest.put(HiveVersion.PROPERTY, version.number));
        Map<String, Path> files = new TreeMap<>();
        jars.snapshots().forEach(jar -> files.put("file." + (files.size() + 1), jar.copy()));
        return Optional.of(new Portable(rest, files));
    }

    private void rejectMissingClass(Throwable failure) {
        new LoadErrors(jars.symbol, jars.origins()).rejectMissingClass(failure);
    }

    /** Lets the loaders be collected, with their static state, whoever still holds this. */
    @Override
    public void close() throws IOException {
        jars.scope.retire();
        FunctionCode open = code;
        code = null;
        try (jars) {
            if (open != null) {
                open.close();
            }
        }
    }
}
