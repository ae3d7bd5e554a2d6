package sunda.hive;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import sunda.spi.Field;
import sunda.spi.Filter;
import sunda.spi.FilterSupport;
import sunda.spi.Type;
import sunda.support.ValueOrder;

/** Decides from a partition's name whether any of its rows can match. Immutable once made. */
final class Pruner {
    /**
     * A filter over the values of the partition columns.
     *
     * @param exact whether those columns alone decide it
     * @param canRuleOutTrue whether a partition's values can show that it is true of no row
     */
    private record Condition(
            Function<Object[], Truth> truth, boolean exact, boolean canRuleOutTrue, boolean canRuleOutFalse) {}

    private static final Condition OPEN = new Condition(values -> Truth.ANY, false, false, false);

    private final PartitionKeys keys;
    private final BitSet usedKeys = new BitSet();
    private final List<Condition> conditions;

    Pruner(PartitionKeys keys, List<Filter> filters) {
        this.keys = keys;
        conditions = filters.stream().map(this::compile).toList();
    }

    /** One mark for each filter, in order. */
    List<FilterSupport> support() {
        return conditions.stream()
                .map(condition -> condition.exact
                        ? FilterSupport.EXACT
                        : condition.canRuleOutTrue ? FilterSupport.INEXACT : FilterSupport.UNHANDLED)
                .toList();
    }

    boolean keeps(String partitionName) {
        List<String> texts = usedKeys.isEmpty() ? List.of() : keys.texts(partitionName);
        Object[] values = new Object[texts.size()];
        usedKeys.stream().forEach(key -> values[key] = keys.value(key, texts.get(key)));
        return conditions.stream()
                .allMatch(condition -> condition.truth.apply(values).canBeTrue());
    }

    private Condition compile(Filter filter) {
        if (filter instanceof Filter.Not not) {
            Condition operand = compile(not.operand());
            return new Condition(
                    operand.truth.andThen(Truth::not), operand.exact, operand.canRuleOutFalse, operand.canRuleOutTrue);
        } else if (filter instanceof Filter.And and) {
            return junction(and.operands(), true);
        } else if (filter instanceof Filter.Or or) {
            return junction(or.operands(), false);
        } else if (filter instanceof Filter.IsNull isNull) {
            return onColumn(isNull.column(), Truth.TRUE, value -> false);
        } else if (filter instanceof Filter.StartsWith starts) {
            return onColumn(starts.column(), Truth.NULL, value -> ((String) value).startsWith(starts.prefix()));
        } else if (filter instanceof Filter.In in && position(in.column()) >= 0) {
            Set<Object> wanted = new TreeSet<>(ValueOrder::compare);
            wanted.addAll(in.values());
            return onColumn(in.column(), Truth.NULL, wanted::contains);
        } else if (filter instanceof Filter.Comparison comparison) {
            return onColumn(comparison.column(), Truth.NULL, value -> ValueOrder.holds(comparison, value));
        }
        return OPEN;
    }

    private Condition junction(List<Filter> filters, boolean isAnd) {
        List<Condition> operands = new ArrayList<>();
        for (Filter filter : filters) {
            operands.add(compile(filter));
        }
        BinaryOperator<Truth> join = isAnd ? Truth::and : Truth::or;
        Function<Object[], Truth> truth = values -> {
            Truth joined = Truth.of(isAnd);
            for (Condition operand : operands) {
                joined = join.apply(joined, operand.truth.apply(values));
            }
            return joined;
        };
        return new Condition(
                truth,
                operands.stream().allMatch(Condition::exact),
                holds(operands, Condition::canRuleOutTrue, !isAnd),
                holds(operands, Condition::canRuleOutFalse, isAnd));
    }

    private static boolean holds(List<Condition> operands, Predicate<Condition> test, boolean forAll) {
        return forAll ? operands.stream().allMatch(test) : operands.stream().anyMatch(test);
    }

    private Condition onColumn(String column, Truth ofNull, Predicate<Object> test) {
        int key = position(column);
        if (key < 0) {
            return OPEN;
        }
        usedKeys.set(key);
        return new Condition(
                values -> values[key] == null ? ofNull : Truth.of(test.test(values[key])), true, true, true);
    }

    private int position(String column) {
        List<Field> fields = keys.fields();
        for (int key = 0; key < fields.size(); key++) {
            Type type = fields.get(key).type();
            if (fields.get(key).name().equals(column)
                    && type.kind() != Type.Kind.UNSUPPORTED
                    && type.children().isEmpty()) {
                return key;
            }
        }
        return -1;
    }
}
