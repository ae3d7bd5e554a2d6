package sunda.jdbc;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import sunda.spi.Filter;

/** Makes filters from a table's own values, and evaluates them as {@link Filter} specifies. */
record RandomFilters(Random random, List<String> columns, List<List<Object>> rows) {
    Filter next(int depth) {
        int column = random.nextInt(columns.size());
        String name = columns.get(column);
        Object value = value(column);
        Filter.Operator[] operators = Filter.Operator.values();
        return switch (random.nextInt(depth == 0 ? 5 : 8)) {
            case 0 -> new Filter.IsNull(name);
            case 1 -> new Filter.In(name, List.of(value, value(column)));
            case 2 ->
                value instanceof String text
                        ? new Filter.StartsWith(
                                name,
                                text.substring(
                                        0,
                                        text.offsetByCodePoints(
                                                0, random.nextInt(1 + text.codePointCount(0, text.length())))))
                        : next(depth);
            case 3, 4 -> new Filter.Comparison(name, operators[random.nextInt(operators.length)], value);
            case 5 -> new Filter.Not(next(depth - 1));
            case 6 -> new Filter.And(List.of(next(depth - 1), next(depth - 1)));
            default -> new Filter.Or(List.of(next(depth - 1), next(depth - 1)));
        };
    }

    private Object value(int column) {
        Object value = rows.get(random.nextInt(rows.size())).get(column);
        return value == null || value.equals(Float.NaN) ? value(column) : value;
    }

    boolean matches(Filter filter, List<Object> row) {
        return truth(filter, row) > 0;
    }

    /** 1 for true, 0 for unknown and -1 for false, so that AND is the minimum and OR the maximum. */
    private int truth(Filter filter, List<Object> row) {
        if (filter instanceof Filter.Not not) {
            return -truth(not.operand(), row);
        }
        if (filter instanceof Filter.And and) {
            return and.operands().stream()
                    .mapToInt(operand -> truth(operand, row))
                    .min()
                    .orElseThrow();
        }
        if (filter instanceof Filter.Or or) {
            return or.operands().stream()
                    .mapToInt(operand -> truth(operand, row))
                    .max()
                    .orElseThrow();
        }
        if (filter instanceof Filter.IsNull isNull) {
            return row.get(columns.indexOf(isNull.column())) == null ? 1 : -1;
        }
        if (filter instanceof Filter.In in) {
            return test(row, in.column(), cell -> in.values().stream().anyMatch(value -> compare(cell, value) == 0));
        }
        if (filter instanceof Filter.StartsWith startsWith) {
            return test(row, startsWith.column(), cell -> ((String) cell).startsWith(startsWith.prefix()));
        }
        Filter.Comparison comparison = (Filter.Comparison) filter;
        return test(row, comparison.column(), cell -> {
            int order = compare(cell, comparison.value());
            return switch (comparison.operator()) {
                case EQUAL -> order == 0;
                case NOT_EQUAL -> order != 0;
                case LESS -> order < 0;
                case LESS_OR_EQUAL -> order <= 0;
                case GREATER -> order > 0;
                case GREATER_OR_EQUAL -> order >= 0;
            };
        });
    }

    private int test(List<Object> row, String column, Predicate<Object> holds) {
        Object cell = row.get(columns.indexOf(column));
        return cell == null ? 0 : holds.test(cell) ? 1 : -1;
    }

    @SuppressWarnings("unchecked")
    private static int compare(Object left, Object right) {
        return left instanceof String text
                ? Arrays.compareUnsigned(
                        text.getBytes(StandardCharsets.UTF_8), ((String) right).getBytes(StandardCharsets.UTF_8))
                : ((Comparable<Object>) left).compareTo(right);
    }
}
