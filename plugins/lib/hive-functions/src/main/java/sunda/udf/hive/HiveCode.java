package sunda.udf.hive;

import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import sunda.spi.BoundFunction;
import sunda.spi.FunctionCall;
import sunda.spi.FunctionCode;
import sunda.spi.FunctionKind;
import sunda.spi.PluginException;
import sunda.spi.SessionZone;
import sunda.spi.Type;

/** A loaded Hive function. Its types come from initialising a throwaway instance, as in Hive's planner. */
final class HiveCode implements FunctionCode {
    private final HiveClass function;
    private final Supplier<ClassLoader> instanceLoaders;
    private final ZoneId zone;
    private final SessionNeed need;
    private final String volatility;
    private final Probes probes = new Probes();
    /** A worker binds a call once for each of its tasks, so its bindings count their instances together. */
    private final AtomicInteger workersTasks = new AtomicInteger();

    HiveCode(HiveClass function, Supplier<ClassLoader> instanceLoaders, ZoneId zone) {
        this.function = function;
        this.instanceLoaders = instanceLoaders;
        this.zone = zone;
        SessionNeed own = SessionNeed.of(function.className(), function.inspected());
        // Hive's type checker reads the session.
        need = own == SessionNeed.NONE && function.isBuiltIn() ? SessionNeed.SESSION : own;
        volatility = function.volatility();
    }

    @Override
    public FunctionKind kind() {
        return function.kind();
    }

    @Override
    public Map<String, String> inferredProperties() {
        Map<String, String> inferred = function.description();
        inferred.put("volatility", volatility);
        return inferred;
    }

    /**
     * Tries again with narrower literals, because Hive types a small whole number as INT and many functions take
     * nothing wider.
     */
    @Override
    public BoundFunction bind(FunctionCall call) {
        try {
            return bindExactly(call);
        } catch (PluginException asGiven) {
            List<FunctionCall.Argument> narrowed =
                    call.arguments().stream().map(HiveCode::narrow).toList();
            if (narrowed.equals(call.arguments()) || new CallSettings(call.settings()).isHiveQl()) {
                throw asGiven;
            }
            return bindExactly(new FunctionCall(narrowed, call.resultType(), call.settings()));
        }
    }

    private static FunctionCall.Argument narrow(FunctionCall.Argument argument) {
        if (argument.type().kind() == Type.Kind.INT64
                && argument.value() instanceof Long value
                && value == value.intValue()) {
            return new FunctionCall.Argument(Type.INT32, true, value.intValue());
        }
        return argument;
    }

    private BoundFunction bindExactly(FunctionCall call) {
        AtomicInteger tasks = new CallSettings(call.settings()).firstTask() > 0 ? workersTasks : new AtomicInteger();
        return new HiveBinding(
                new CallSite(function, call, SessionZone.current().orElse(zone), need, tasks),
                call,
                instanceLoaders,
                probes);
    }
}
