package sunda.udf;

import java.util.List;
import java.util.function.Function;
import sunda.spi.BoundFunction;
import sunda.spi.ScalarFunction;
import sunda.spi.Type;

/** One {@code evaluate} method with settled types, and the code of its row loop. Immutable. */
final class BoundScalar implements BoundFunction {
    private final FunctionSource source;
    private final Overload overload;
    private final List<Type> parameterTypes;
    private final Type resultType;
    private final GeneratedClass loopCode;

    BoundScalar(FunctionSource source, Overload overload, Type resultType) {
        this.source = source;
        this.overload = overload;
        this.resultType = resultType;
        parameterTypes = overload.arrivals();
        loopCode = new RowLoopGenerator(source.inspected().type(), overload, resultType).generate();
    }

    @Override
    public List<Type> parameterTypes() {
        return parameterTypes;
    }

    @Override
    public Type resultType() {
        return resultType;
    }

    @Override
    public ScalarFunction newScalar() {
        // Linking a lambda would slow the first call.
        return source.instantiate(new Function<FunctionClass, ScalarFunction>() {
            @Override
            public ScalarFunction apply(FunctionClass function) {
                return new ScalarInstance(function, newLoop(function));
            }
        });
    }

    private RowLoop newLoop(FunctionClass function) {
        Signature method = function.twinOf(overload.signature());
        // Primitives move raw, and loading the converters' many classes would slow the first call.
        ValueReader[] readers = takesOnlyPrimitives()
                ? new ValueReader[parameterTypes.size()]
                : ValueReaders.forArguments(overload, method);
        RowLoop loop = (RowLoop) function.newGenerated(loopCode);
        loop.attach(
                function.newInstance(),
                new ArgumentColumns(parameterTypes, readers),
                resultType,
                loop.writesRaw() ? null : ValueWriters.of(resultType, method.result()));
        return loop;
    }

    private boolean takesOnlyPrimitives() {
        for (int i = 0; i < parameterTypes.size(); i++) {
            if (Primitive.of(overload.signature().receiver(i, overload.spread()).raw()) == null) {
                return false;
            }
        }
        return true;
    }
}
