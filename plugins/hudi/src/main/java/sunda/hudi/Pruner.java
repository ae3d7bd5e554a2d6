package sunda.hudi;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import sunda.spi.Filter;

/** Rules out the partitions in which no row can match. */
record Pruner(PartitionPaths paths, List<Filter> filters) {
    boolean excludes(String partition) {
        return excludes(paths.candidates(partition));
    }

    /** Whether a folder need not be listed. A string with a slash makes a partition below another. */
    boolean excludesAllBelow(String folder) {
        if (!paths.isLastLevel(folder) || filters.stream().anyMatch(Pruner::hasSlash)) {
            return false;
        }
        // Against text without a slash, every string that starts with "a/" compares as "a/" does.
        Map<String, List<Object>> candidates = paths.candidates(folder);
        for (List<Object> values : candidates.values()) {
            values.addAll(values.stream()
                    .filter(String.class::isInstance)
                    .map(value -> value + "/")
                    .toList());
        }
        return excludes(candidates);
    }

    private boolean excludes(Map<String, List<Object>> candidates) {
        return !filters.stream().allMatch(filter -> canBe(true, filter, candidates));
    }

    /** Whether some row can make a filter true, or false. A null makes a comparison neither. */
    private static boolean canBe(boolean outcome, Filter filter, Map<String, List<Object>> candidates) {
        Predicate<Filter> operandCan = operand -> canBe(outcome, operand, candidates);
        if (filter instanceof Filter.Not not) {
            return canBe(!outcome, not.operand(), candidates);
        }
        if (filter instanceof Filter.And and) {
            return outcome
                    ? and.operands().stream().allMatch(operandCan)
                    : and.operands().stream().anyMatch(operandCan);
        }
        if (filter instanceof Filter.Or or) {
            return outcome
                    ? or.operands().stream().anyMatch(operandCan)
                    : or.operands().stream().allMatch(operandCan);
        }
        if (filter instanceof Filter.IsNull isNull) {
            List<Object> values = candidates.get(isNull.column());
            return values == null || values.stream().anyMatch(value -> (value == null) == outcome);
        }
        if (filter instanceof Filter.In in) {
            return any(candidates.get(in.column()), value -> in.values().contains(value) == outcome);
        }
        if (filter instanceof Filter.StartsWith starts) {
            return any(
                    candidates.get(starts.column()), value -> ((String) value).startsWith(starts.prefix()) == outcome);
        }
        if (filter instanceof Filter.Comparison comparison) {
            return any(candidates.get(comparison.column()), value -> holds(comparison, value) == outcome);
        }
        return true;
    }

    private static boolean any(List<Object> values, Predicate<Object> test) {
        return values == null || values.stream().filter(Objects::nonNull).anyMatch(test);
    }

    @SuppressWarnings("unchecked")
    private static boolean holds(Filter.Comparison comparison, Object value) {
        int order = value instanceof String text
                ? Arrays.compare(
                        text.codePoints().toArray(),
                        ((String) comparison.value()).codePoints().toArray())
                : ((Comparable<Object>) value).compareTo(comparison.value());
        return switch (comparison.operator()) {
            case EQUAL -> order == 0;
            case NOT_EQUAL -> order != 0;
            case LESS -> order < 0;
            case LESS_OR_EQUAL -> order <= 0;
            case GREATER -> order > 0;
            case GREATER_OR_EQUAL -> order >= 0;
        };
    }

    private static boolean hasSlash(Filter filter) {
        return filter.toString().contains("/");
    }
}
