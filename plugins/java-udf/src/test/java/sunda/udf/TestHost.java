package sunda.udf;

import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sunda.spi.BoundFunction;
import sunda.spi.Field;
import sunda.spi.FunctionCall;
import sunda.spi.FunctionCode;
import sunda.spi.Resource;
import sunda.spi.ScalarFunction;
import sunda.spi.Type;
import sunda.testkit.TestBatch;
import sunda.testkit.TestContext;

/** Drives the plugin as the host does, and closes what it loaded. */
final class TestHost implements Resource {
    private final JavaUdfPlugin plugin = new JavaUdfPlugin();
    private final List<FunctionCode> loaded = new ArrayList<>();

    TestHost(Path home) throws Exception {
        plugin.start(new TestContext(home, TestJar.PLUGIN, ZoneOffset.UTC));
    }

    FunctionCode load(Map<String, String> properties) throws Exception {
        return load("scalar", properties);
    }

    FunctionCode load(String factory, Map<String, String> properties) throws Exception {
        FunctionCode code = plugin.functions().stream()
                .filter(candidate -> candidate.name().equals(factory))
                .findFirst()
                .orElseThrow()
                .load(properties);
        loaded.add(code);
        return code;
    }

    FunctionCode load(Path jar, String symbol) throws Exception {
        return load(Map.of("file", jar.toString(), "symbol", symbol));
    }

    FunctionCode loadStatic(Path jar, String symbol) throws Exception {
        return load(Map.of("file", jar.toString(), "symbol", symbol, "static_load", "true"));
    }

    /** A null result type is inferred. */
    static BoundFunction bind(FunctionCode code, Type result, Type... arguments) throws Exception {
        return code.bind(new FunctionCall(
                Arrays.stream(arguments).map(FunctionCall.Argument::new).toList(), Optional.ofNullable(result)));
    }

    /** Evaluates one row on a new instance. */
    static Object call(BoundFunction function, Object... arguments) throws Exception {
        try (ScalarFunction instance = function.newScalar()) {
            return evaluate(function, instance, List.of(Arrays.asList(arguments)))
                    .get(0);
        }
    }

    /** Evaluates one row of a function without arguments. */
    static Object call(FunctionCode code) throws Exception {
        return call(bind(code, null));
    }

    static List<Object> evaluate(BoundFunction function, ScalarFunction instance, List<? extends List<?>> rows)
            throws Exception {
        try (TestBatch input = TestBatch.of(fields(function), rows)) {
            return evaluate(function, instance, input);
        }
    }

    static List<Object> evaluate(BoundFunction function, ScalarFunction instance, TestBatch input) throws Exception {
        try (TestBatch output = new TestBatch(List.of(new Field("result", function.resultType())))) {
            instance.evaluate(input.reader(), output.writer().column(0));
            output.writer().endRows(input.reader().rowCount());
            return output.rows().stream().map(row -> row.get(0)).toList();
        }
    }

    static List<Field> fields(BoundFunction function) {
        return function.parameterTypes().stream()
                .map(type -> new Field("argument", type))
                .toList();
    }

    /** A list that may hold nulls. */
    static List<Object> list(Object... elements) {
        return Arrays.asList(elements);
    }

    @Override
    public void close() throws IOException {
        for (FunctionCode code : loaded) {
            code.close();
        }
        plugin.stop();
    }
}
