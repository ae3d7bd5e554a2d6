package sunda.udf;

import java.util.List;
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
        return source.instantiate(function -> new ScalarInstance(function, newLoop(function)));
    }

    private RowLoop newLoop(FunctionClass function) {
        Signature method = function.twinOf(overload.signature());
        ValueReader[] readers = ValueReaders.forArguments(overload, method);
        RowLoop loop = (RowLoop) function.newGenerated(loopCode);
        loop.attach(
                function.newInstance(),
                new ArgumentColumns(parameterTypes, readers),
                resultType,
                ValueWriters.of(resultType, method.result()));
        return loop;
    }
}
