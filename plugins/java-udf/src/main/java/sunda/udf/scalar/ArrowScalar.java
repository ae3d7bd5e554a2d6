package sunda.udf.scalar;

import java.util.List;
import sunda.spi.BoundFunction;
import sunda.spi.ErrorKind;
import sunda.spi.FunctionCall;
import sunda.spi.PluginException;
import sunda.spi.ScalarFunction;
import sunda.spi.Type;
import sunda.udf.bind.Signature;
import sunda.udf.load.ArrowBatches;
import sunda.udf.load.FunctionSource;
import sunda.udf.values.Reflection;

/** A method that takes a vector for each argument and returns a vector, bound to its types. */
record ArrowScalar(FunctionSource source, Signature chosen, List<Type> parameterTypes, Type resultType)
        implements BoundFunction {
    static ArrowScalar bind(FunctionSource source, List<Signature> methods, FunctionCall call) {
        if (call.resultType().isEmpty()) {
            throw new PluginException(
                    ErrorKind.INVALID_INPUT,
                    "a vector's class does not give its type; declare the result with RETURNS");
        } else if (call.settings().containsKey("sunda.try")) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED,
                    "try cannot tell which row of a whole batch failed; have the function set that row to null");
        }
        List<Type> types = ArrowBatches.typesOf(call.arguments());
        return new ArrowScalar(
                source,
                ArrowBatches.choose(source.inspected(), methods, types),
                types,
                call.resultType().get());
    }

    @Override
    public ScalarFunction newScalar() {
        return source.instantiate(function -> {
            Signature method = function.counterpartOf(chosen);
            // The method may be inherited from a class that is not public.
            method.method().trySetAccessible();
            ArrowBatches batches = new ArrowBatches(function, method);
            Object target = function.receiverOf(method);
            return new ScalarInstance(
                    function,
                    (batch, result, failures) -> batches.lend(
                            batch,
                            vectors -> batches.write(
                                    Reflection.invoke(method.method(), target, vectors), batch.rowCount(), result)),
                    false);
        });
    }
}
