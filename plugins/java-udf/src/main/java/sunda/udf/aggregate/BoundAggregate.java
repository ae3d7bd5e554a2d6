package sunda.udf.aggregate;

import java.util.List;
import sunda.spi.AggregateFunction;
import sunda.spi.BoundFunction;
import sunda.spi.Type;
import sunda.udf.bind.Signature;
import sunda.udf.codegen.ArgumentColumns;
import sunda.udf.codegen.GeneratedClass;
import sunda.udf.load.ArrowBatches;
import sunda.udf.load.FunctionClass;
import sunda.udf.load.FunctionSource;
import sunda.udf.values.ValueReader;
import sunda.udf.values.ValueWriters;

/** An aggregate that is bound to its types, with the generated code that calls it. It is immutable. */
final class BoundAggregate implements BoundFunction {
    private final FunctionSource source;
    private final AggregateMethods methods;
    private final List<Type> parameterTypes;
    private final Type resultType;
    private final GeneratedClass callsCode;
    private final boolean addsQuickly;

    BoundAggregate(FunctionSource source, AggregateMethods methods, List<Type> parameterTypes, Type resultType) {
        this.source = source;
        this.methods = methods;
        this.resultType = resultType;
        this.parameterTypes = parameterTypes;
        AggregateGenerator generator = new AggregateGenerator(source.inspected(), methods);
        callsCode = generator.generate();
        addsQuickly = generator.isQuick();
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
        Signature add = function.counterpartOf(methods.add.signature()).afterState();
        ValueReader[] readers = methods.add.newReaders(add);
        AggregateCalls calls = (AggregateCalls) function.newGenerated(callsCode);
        calls.function = function.newInstance();
        calls.addsQuickly = addsQuickly;
        calls.arguments = new ArgumentColumns(parameterTypes, readers);
        WindowRows rows = methods.windowUpdate == null
                ? new WindowRows.OneByOne(calls, add, methods.add.spread(), methods.add.deliveredTypes())
                : new WindowRows.AsArrays(calls, function.counterpartOf(methods.windowUpdate), readers.length);
        return new AggregateInstance(
                function,
                calls,
                function.takesArrow() ? new ArrowUpdates(new ArrowBatches(function, add), calls) : null,
                StateCodec.of(methods.contract, calls),
                new WindowFrames(calls, rows, methods.reset != null),
                ValueWriters.of(
                        resultType, function.counterpartOf(methods.result).result()));
    }
}
