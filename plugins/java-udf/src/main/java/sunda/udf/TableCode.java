package sunda.udf;

import java.util.List;
import java.util.Optional;
import sunda.spi.BoundFunction;
import sunda.spi.ErrorKind;
import sunda.spi.FunctionCall;
import sunda.spi.FunctionCode;
import sunda.spi.FunctionKind;
import sunda.spi.PluginException;

/** A loaded table function. */
final class TableCode implements FunctionCode {
    private final FunctionSource source;

    TableCode(FunctionSource source) {
        this.source = source;
        // A class of another kind is to fail as it is loaded.
        TableContract.methods(source.inspected());
    }

    @Override
    public FunctionKind kind() {
        return FunctionKind.TABLE;
    }

    @Override
    public BoundFunction bind(FunctionCall call) {
        FunctionClass function = source.inspected();
        List<Signature> methods = TableContract.methods(function);
        TableShape declared = call.resultType().map(TableShape::declared).orElse(null);
        // Overload would hold the declared type against the whole sequence, so it gets only the arguments.
        Overload overload = Overload.choose(
                function.type(),
                declared == null ? methods : giving(declared, methods, function),
                new FunctionCall(call.arguments(), Optional.empty()));
        return new BoundTable(
                source, overload, declared == null ? TableShape.inferred(overload.signature()) : declared);
    }

    private static List<Signature> giving(TableShape shape, List<Signature> methods, FunctionClass function) {
        List<Signature> fitting = methods.stream()
                .filter(method -> ResultTypes.fits(TableContract.element(method), shape.elementType()))
                .toList();
        if (fitting.isEmpty()) {
            throw new PluginException(
                    ErrorKind.INVALID_INPUT,
                    "no method of " + function.type().getName() + " returns elements that fit " + shape.elementType()
                            + "; declare the types of one of these candidates: " + Signature.describe(methods));
        }
        return fitting;
    }
}
