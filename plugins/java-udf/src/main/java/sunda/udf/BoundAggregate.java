package sunda.udf;

import java.util.List;
import sunda.spi.AggregateFunction;
import sunda.spi.BoundFunction;
import sunda.spi.Type;

/** An aggregate's methods with settled types, and the code that calls them. Immutable. */
final class BoundAggregate implements BoundFunction {
    private final FunctionSource source;
    private final AggregateMethods methods;
    private final List<Type> parameterTypes;
    private final Type resultType;
    private final GeneratedClass callsCode;

    BoundAggregate(FunctionSource source, AggregateMethods methods, Type resultType) {
        this.source = source;
        this.methods = methods;
        this.resultType = resultType;
        parameterTypes = methods.add.arrivals();
        callsCode = new AggregateGenerator(source.inspected().type(), methods).generate();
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
    public AggregateFunction newAggregate() {
        return source.instantiate(this::newInstance);
    }

    private AggregateInstance newInstance(FunctionClass function) {
        Signature add = function.twinOf(methods.add.signature()).afterState();
        ValueReader[] readers = ValueReaders.forArguments(methods.add, add);
        AggregateCalls calls = (AggregateCalls) function.newGenerated(callsCode);
        calls.function = function.newInstance();
        calls.arguments = new ArgumentColumns(parameterTypes, readers);
        WindowRows rows = methods.windowUpdate == null
                ? new WindowRows.OneByOne(calls, add, methods.add.spread(), parameterTypes)
                : new WindowRows.AsArrays(calls, function.twinOf(methods.windowUpdate), readers.length);
        return new AggregateInstance(
                function,
                calls,
                StateCodec.of(methods.contract, calls),
                new WindowFrames(calls, rows, methods.reset != null),
                ValueWriters.of(resultType, function.twinOf(methods.result).result()));
    }
}
