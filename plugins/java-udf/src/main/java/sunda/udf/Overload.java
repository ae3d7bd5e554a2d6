package sunda.udf;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import sunda.spi.ErrorKind;
import sunda.spi.FunctionCall;
import sunda.spi.PluginException;
import sunda.spi.Type;

/**
 * A method that can take a call's arguments.
 *
 * @param spread whether the last parameter collects the remaining arguments into an array
 */
record Overload(Signature signature, boolean spread, List<ArgumentFit> fits) {
    /** The one method that fits the call best. */
    static Overload choose(Class<?> owner, List<Signature> methods, FunctionCall call) {
        List<Overload> applicable = applicable(methods, call);
        List<Signature> unbeaten = new ArrayList<>();
        Overload best = null;
        for (Overload overload : applicable) {
            if (!overload.losesToAny(applicable)) {
                unbeaten.add(overload.signature);
                best = overload;
            }
        }
        if (unbeaten.size() == 1) {
            return best;
        }
        throw new PluginException(
                ErrorKind.INVALID_INPUT,
                unbeaten.isEmpty()
                        ? "no method of " + owner.getName() + " fits " + describe(call) + "; cast the arguments or"
                                + " declare the types of one of these candidates: " + Signature.describe(methods)
                        : "the call " + describe(call) + " is ambiguous in " + owner.getName() + "; cast the arguments"
                                + " to the types of one of these candidates: " + Signature.describe(unbeaten));
    }

    static List<Overload> applicable(List<Signature> methods, FunctionCall call) {
        Type declared = call.resultType().orElse(null);
        List<Overload> applicable = new ArrayList<>();
        for (Signature method : methods) {
            Overload overload = match(method, call.arguments(), false);
            if (overload == null && method.method().isVarArgs()) {
                overload = match(method, call.arguments(), true);
            }
            if (overload != null && (declared == null || ResultTypes.fits(method.result(), declared))) {
                applicable.add(overload);
            }
        }
        return applicable;
    }

    /** The types that the arguments are to arrive in. */
    List<Type> arrivals() {
        List<Type> types = new ArrayList<>();
        for (ArgumentFit fit : fits) {
            types.add(fit.arrival());
        }
        return List.copyOf(types);
    }

    private static Overload match(Signature method, List<FunctionCall.Argument> arguments, boolean spread) {
        int count = method.parameters().size();
        if (spread ? arguments.size() < count - 1 : arguments.size() != count) {
            return null;
        }
        List<ArgumentFit> fits = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            FunctionCall.Argument argument = arguments.get(i);
            // In SQL a NULL in a variadic position is one value, never the whole array.
            boolean nullAsArray = !spread
                    && method.method().isVarArgs()
                    && i == count - 1
                    && argument.type().kind() == Type.Kind.NULL;
            ArgumentFit fit = nullAsArray ? null : ArgumentFit.of(argument, method.receiver(i, spread));
            if (fit == null) {
                return null;
            }
            fits.add(fit);
        }
        return new Overload(method, spread, fits);
    }

    private boolean losesToAny(List<Overload> rivals) {
        for (Overload rival : rivals) {
            if (rival.beats(this)) {
                return true;
            }
        }
        return false;
    }

    private boolean beats(Overload rival) {
        if (spread != rival.spread) {
            return rival.spread;
        }
        boolean closer = false;
        int preference = 0;
        for (int i = 0; i < fits.size(); i++) {
            ArgumentFit ours = fits.get(i);
            ArgumentFit theirs = rival.fits.get(i);
            if (ours.distance() > theirs.distance()) {
                return false;
            }
            closer |= ours.distance() < theirs.distance();
            preference += ours.preference() - theirs.preference();
        }
        return closer || preference < 0;
    }

    private static String describe(FunctionCall call) {
        StringJoiner types = new StringJoiner(", ", "(", ")");
        for (FunctionCall.Argument argument : call.arguments()) {
            types.add(argument.type().toString());
        }
        return types
                + (call.resultType().isPresent()
                        ? " RETURNS " + call.resultType().get()
                        : "");
    }
}
