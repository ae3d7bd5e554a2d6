package sunda.udf.hive;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import sunda.spi.AggregateFunction;
import sunda.spi.BoundFunction;
import sunda.spi.FunctionCall;
import sunda.spi.FunctionKind;
import sunda.spi.ScalarFunction;
import sunda.spi.TableFunction;
import sunda.spi.Type;

/** A Hive function that is bound to its types. */
final class HiveBinding implements BoundFunction {
    private final CallSite site;
    private final Supplier<ClassLoader> instanceLoaders;
    private final Probes probes;
    private final Probes.Answer result;

    HiveBinding(CallSite site, FunctionCall call, Supplier<ClassLoader> instanceLoaders, Probes probes) {
        this.site = site;
        this.instanceLoaders = instanceLoaders;
        this.probes = probes;
        Probes.Answer known = probes.find(call, site.zone);
        result = known != null ? known : probe(call);
    }

    private Probes.Answer probe(FunctionCall call) {
        HiveInstance probe = open(site.function.inspected(), call.resultType().orElse(null), 0);
        probe.discard();
        return probes.add(call, site.zone, probe);
    }

    private HiveInstance open(ClassLoader loader, Type declared, int taskNumber) {
        HiveInstance instance = switch (site.function.kind()) {
            case SCALAR -> new HiveScalar(site, loader);
            case AGGREGATE -> new HiveAggregate(site, loader);
            case TABLE -> new HiveTable(site, loader);
        };
        instance.open(declared, taskNumber);
        return instance;
    }

    @Override
    public List<Type> parameterTypes() {
        List<Type> types = new ArrayList<>();
        for (FunctionCall.Argument argument : site.arguments) {
            types.add(argument.type());
        }
        return types;
    }

    @Override
    public Type resultType() {
        return result.type();
    }

    @Override
    public Map<String, String> resultProperties() {
        return Map.of(CallSettings.STRINGS, String.join(",", result.strings()));
    }

    @Override
    public ScalarFunction newScalar() throws Exception {
        return site.function.kind() == FunctionKind.SCALAR
                ? (ScalarFunction) newInstance()
                : BoundFunction.super.newScalar();
    }

    @Override
    public AggregateFunction newAggregate() throws Exception {
        return site.function.kind() == FunctionKind.AGGREGATE
                ? (AggregateFunction) newInstance()
                : BoundFunction.super.newAggregate();
    }

    @Override
    public TableFunction newTable() throws Exception {
        return site.function.kind() == FunctionKind.TABLE
                ? (TableFunction) newInstance()
                : BoundFunction.super.newTable();
    }

    private HiveInstance newInstance() {
        probes.forget(result);
        return open(instanceLoaders.get(), result.type(), site.nextTask());
    }
}
