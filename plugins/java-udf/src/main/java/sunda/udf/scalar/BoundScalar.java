package sunda.udf.scalar;

import java.util.List;
import java.util.function.Function;
import sunda.spi.BoundFunction;
import sunda.spi.ScalarFunction;
import sunda.spi.Type;
import sunda.udf.bind.Overload;
import sunda.udf.bind.Signature;
import sunda.udf.codegen.ArgumentColumns;
import sunda.udf.codegen.GeneratedClass;
import sunda.udf.codegen.Primitive;
import sunda.udf.load.FunctionClass;
import sunda.udf.load.FunctionSource;
import sunda.udf.values.ValueReader;
import sunda.udf.values.ValueWriters;

/** One {@code evaluate} method that is bound to its types, with the code of its row loop. It is immutable. */
final class BoundScalar implements BoundFunction {
    private final FunctionSource source;
    private final Overload overload;
    private final List<Type> parameterTypes;
    private final Type resultType;
    private final GeneratedClass loopCode;
    private final boolean hasQuickLoop;

    BoundScalar(FunctionSource source, Overload overload, Type resultType) {
        this.source = source;
        this.overload = overload;
        this.resultType = resultType;
        parameterTypes = overload.deliveredTypes();
        RowLoopGenerator generator = new RowLoopGenerator(source.inspected(), overload, resultType);
        loopCode = generator.generate();
        hasQuickLoop = generator.isQuick();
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
        // This is an anonymous class because linking a lambda would slow the first call.
        return source.instantiate(new Function<FunctionClass, ScalarFunction>() {
            @Override
            public ScalarFunction apply(FunctionClass function) {
                RowLoop loop = newLoop(function);
                // A library's factory may give an object of a subclass, whose method nobody has inspected.
                boolean isInspected = loop.function == null || loop.function.getClass() == function.type();
                return new ScalarInstance(function, loop, hasQuickLoop && isInspected);
            }
        });
    }

    private RowLoop newLoop(FunctionClass function) {
        Signature method = function.counterpartOf(overload.signature());
        // Primitives need no readers, and loading the readers' many classes would slow the first call.
        ValueReader[] readers =
                takesOnlyPrimitives() ? new ValueReader[parameterTypes.size()] : overload.newReaders(method);
        RowLoop loop = (RowLoop) function.newGenerated(loopCode);
        loop.attach(
                function.receiverOf(method),
                new ArgumentColumns(parameterTypes, readers),
                resultType,
                loop.writesRaw() ? null : ValueWriters.of(resultType, method.result()));
        return loop;
    }

    private boolean takesOnlyPrimitives() {
        for (int i = 0; i < parameterTypes.size(); i++) {
            if (Primitive.of(overload.signature()
                            .parameterFor(i, overload.spread())
                            .raw())
                    == null) {
                return false;
            }
        }
        return true;
    }
}
