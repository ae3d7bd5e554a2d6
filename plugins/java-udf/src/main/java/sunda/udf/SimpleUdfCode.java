package sunda.udf;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import sunda.spi.BoundFunction;
import sunda.spi.FunctionCall;
import sunda.spi.FunctionCode;
import sunda.spi.FunctionKind;

/**
 * A subclass of Hive's {@code UDF} with plain Java values, which gets the generated loop. Doris's functions look the
 * same, so the call tells them apart: one that declares its result follows Doris, and any other follows Hive.
 */
final class SimpleUdfCode implements FunctionCode {
    private final ScalarCode declared;
    private final ScalarCode inferred;
    private final String volatility;
    private final Callable<FunctionCode> bridge;
    private FunctionCode bridged;

    /** {@code bridge} opens the class for calls that need Hive's conversions; null when Hive cannot call it. */
    SimpleUdfCode(ScalarCode declared, ScalarCode inferred, String volatility, Callable<FunctionCode> bridge) {
        this.declared = declared;
        this.inferred = inferred;
        this.volatility = volatility;
        this.bridge = bridge;
    }

    @Override
    public FunctionKind kind() {
        return declared.kind();
    }

    @Override
    public Map<String, String> inferredProperties() {
        return Map.of("volatility", volatility);
    }

    @Override
    public BoundFunction bind(FunctionCall call) throws Exception {
        if (call.resultType().isPresent() || kind() != FunctionKind.SCALAR) {
            return declared.bind(call);
        }
        return bridge == null || inferred.takes(call)
                ? inferred.bind(call)
                : bridged().bind(call);
    }

    private synchronized FunctionCode bridged() throws Exception {
        if (bridged == null) {
            bridged = bridge.call();
        }
        return bridged;
    }

    @Override
    public synchronized void close() throws IOException {
        if (bridged != null) {
            bridged.close();
        }
    }
}
