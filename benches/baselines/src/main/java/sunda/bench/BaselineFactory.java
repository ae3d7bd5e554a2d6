package sunda.bench;

import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import sunda.spi.AggregateFunction;
import sunda.spi.BoundFunction;
import sunda.spi.ErrorKind;
import sunda.spi.FunctionCall;
import sunda.spi.FunctionCode;
import sunda.spi.FunctionFactory;
import sunda.spi.PluginException;
import sunda.spi.ScalarFunction;
import sunda.spi.Type;

/** Loads the class {@code symbol} from the jar {@code file}, and runs it with one technique; with none, as Doris's aggregate. */
record BaselineFactory(String name, Technique technique) implements FunctionFactory {
    @FunctionalInterface
    interface Technique {
        ScalarFunction wrap(Object function, Method evaluate) throws ReflectiveOperationException;
    }

    @Override
    public FunctionCode load(Map<String, String> properties) throws IOException {
        String file = required(properties, "file");
        String symbol = required(properties, "symbol");
        URI jar = file.startsWith("file:") ? URI.create(file) : Path.of(file).toUri();
        URLClassLoader loader = new URLClassLoader(new URL[] {jar.toURL()}, ClassLoader.getPlatformClassLoader());
        try {
            return new Code(loader, loader.loadClass(symbol), technique);
        } catch (ClassNotFoundException e) {
            loader.close();
            throw new PluginException(
                    ErrorKind.NOT_FOUND, "the class " + symbol + " is not in " + file + "; correct one of them");
        }
    }

    private static String required(Map<String, String> properties, String key) {
        if (!properties.containsKey(key)) {
            throw new PluginException(ErrorKind.INVALID_INPUT, "the property '" + key + "' is missing; set it");
        }
        return properties.get(key);
    }

    private record Code(URLClassLoader loader, Class<?> function, Technique technique) implements FunctionCode {
        @Override
        public BoundFunction bind(FunctionCall call) {
            List<Type> types =
                    call.arguments().stream().map(FunctionCall.Argument::type).toList();
            if (technique == null) {
                return new BoundSum(function);
            }
            Class<?>[] classes = types.stream().map(BoxedColumns::classOf).toArray(Class<?>[]::new);
            try {
                Method evaluate = function.getMethod("evaluate", classes);
                Type result = BoxedColumns.typeOf(evaluate.getReturnType());
                if (!call.resultType().orElse(result).equals(result)) {
                    throw new PluginException(
                            ErrorKind.INVALID_INPUT, evaluate + " returns " + result + "; declare that type");
                }
                return new Bound(this, evaluate, types, result);
            } catch (NoSuchMethodException e) {
                throw new PluginException(
                        ErrorKind.INVALID_INPUT,
                        function.getName() + " has no evaluate that takes " + Arrays.toString(classes)
                                + "; pass exactly its types");
            }
        }

        @Override
        public void close() throws IOException {
            loader.close();
        }
    }

    private record BoundSum(Class<?> function) implements BoundFunction {
        @Override
        public List<Type> parameterTypes() {
            return List.of(Type.INT64);
        }

        @Override
        public Type resultType() {
            return Type.INT64;
        }

        @Override
        public AggregateFunction newAggregate() throws ReflectiveOperationException {
            return new DorisAggregate(function.getConstructor().newInstance());
        }
    }

    private record Bound(Code code, Method evaluate, List<Type> parameterTypes, Type resultType)
            implements BoundFunction {
        @Override
        public ScalarFunction newScalar() throws ReflectiveOperationException {
            return code.technique.wrap(code.function.getConstructor().newInstance(), evaluate);
        }
    }
}
