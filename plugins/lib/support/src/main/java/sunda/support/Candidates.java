package sunda.support;

import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import sunda.spi.Filter;

/** What is known of the values in a partition's rows, which may be enough to rule it out. */
@FunctionalInterface
public interface Candidates {
    /** Every value that the column can have, null included; null when it can have any. */
    List<Object> of(String column);

    /** False only when no row can match all of the filters. */
    default boolean mayMatch(List<Filter> filters) {
        return filters.stream().allMatch(filter -> canBe(true, filter));
    }

    /** Whether some row can make a filter true, or false. A null makes a comparison neither. */
    private boolean canBe(boolean outcome, Filter filter) {
        if (filter instanceof Filter.Not not) {
            return canBe(!outcome, not.operand());
        } else if (filter instanceof Filter.And and) {
            return canBe(outcome, and.operands().stream(), outcome);
        } else if (filter instanceof Filter.Or or) {
            return canBe(outcome, or.operands().stream(), !outcome);
        } else if (filter instanceof Filter.IsNull isNull) {
            List<Object> values = of(isNull.column());
            return values == null || values.stream().anyMatch(value -> (value == null) == outcome);
        } else if (filter instanceof Filter.In in) {
            return any(in.column(), value -> isAmong(in.values(), value) == outcome);
        } else if (filter instanceof Filter.StartsWith starts) {
            return any(starts.column(), value -> ((String) value).startsWith(starts.prefix()) == outcome);
        } else if (filter instanceof Filter.Comparison comparison) {
            return any(comparison.column(), value -> ValueOrder.holds(comparison, value) == outcome);
        }
        return true;
    }

    private boolean canBe(boolean outcome, Stream<Filter> operands, boolean needsAll) {
        Predicate<Filter> can = operand -> canBe(outcome, operand);
        return needsAll ? operands.allMatch(can) : operands.anyMatch(can);
    }

    private boolean any(String column, Predicate<Object> test) {
        List<Object> values = of(column);
        return values == null || values.stream().filter(Objects::nonNull).anyMatch(test);
    }

    private static boolean isAmong(List<Object> values, Object value) {
        return values.stream().anyMatch(other -> ValueOrder.compare(value, other) == 0);
    }
}
