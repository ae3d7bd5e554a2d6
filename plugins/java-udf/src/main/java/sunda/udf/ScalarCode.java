package sunda.udf;

import java.util.List;
import sunda.spi.BoundFunction;
import sunda.spi.ErrorKind;
import sunda.spi.FunctionCall;
import sunda.spi.FunctionCode;
import sunda.spi.FunctionKind;
import sunda.spi.PluginException;
import sunda.spi.Type;

/** A loaded class with {@code evaluate} methods. */
final class ScalarCode implements FunctionCode {
    private static final String METHOD = "evaluate";

    private final FunctionSource source;
    private final FunctionKind kind;

    ScalarCode(FunctionSource source) {
        this.source = source;
        kind = kindOf(source.inspected());
    }

    /** A class of another kind loads too, so that the host can ask which factory it belongs to. */
    private static FunctionKind kindOf(FunctionClass function) {
        if (!function.methods(METHOD).isEmpty()) {
            return FunctionKind.SCALAR;
        }
        if (AggregateContract.matches(function.type())) {
            return FunctionKind.AGGREGATE;
        }
        if (!function.methods(TableContract.PROCESS).isEmpty()) {
            return FunctionKind.TABLE;
        }
        throw new PluginException(
                ErrorKind.INVALID_INPUT,
                function.type().getName() + " has no public method named " + METHOD + "; add one, or name another"
                        + " class");
    }

    @Override
    public FunctionKind kind() {
        return kind;
    }

    @Override
    public BoundFunction bind(FunctionCall call) {
        FunctionClass function = source.inspected();
        if (kind != FunctionKind.SCALAR) {
            throw new PluginException(
                    ErrorKind.INVALID_INPUT,
                    function.type().getName() + " has no public method named " + METHOD + ", so it is not a scalar"
                            + " function; create it with CREATE " + kind + " FUNCTION");
        }
        List<Signature> methods = function.methods(METHOD);
        Overload overload = Overload.choose(function.type(), methods, call);
        Type result =
                call.resultType().isPresent() ? call.resultType().get() : ResultTypes.inferred(overload.signature());
        return new BoundScalar(source, overload, result);
    }

    /** Whether any method can take the call's arguments. */
    boolean takes(FunctionCall call) {
        return !Overload.applicable(source.inspected().methods(METHOD), call).isEmpty();
    }
}
