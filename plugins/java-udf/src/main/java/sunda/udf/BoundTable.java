package sunda.udf;

import java.util.List;
import sunda.spi.BoundFunction;
import sunda.spi.TableFunction;
import sunda.spi.Type;

/** One method of a table function with settled types. Immutable. */
final class BoundTable implements BoundFunction {
    private final FunctionSource source;
    private final Overload overload;
    private final TableShape shape;

    BoundTable(FunctionSource source, Overload overload, TableShape shape) {
        this.source = source;
        this.overload = overload;
        this.shape = shape;
    }

    @Override
    public List<Type> parameterTypes() {
        return overload.arrivals();
    }

    @Override
    public Type resultType() {
        return shape.columns();
    }

    @Override
    public TableFunction newTable() {
        return source.instantiate(
                function -> new TableInstance(function, new TableCall(function, overload), new TableRowWriter(shape)));
    }
}
