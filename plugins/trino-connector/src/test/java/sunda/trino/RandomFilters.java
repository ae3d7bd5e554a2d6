package sunda.trino;

import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import sunda.spi.Field;
import sunda.spi.Filter;

/** Makes filters from a table's own values, and judges rows by the rules of {@link Filter}. */
record RandomFilters(Random random, List<Field> columns, List<List<Object>> rows) {
    Filter next() {
        return next(random.nextInt(columns.size()), 2);
    }

    private Filter next(int column, int depth) {
        String name = columns.get(column).name();
        int other = random.nextInt(5) == 0 ? random.nextInt(columns.size()) : column;
        return switch (random.nextInt(depth == 0 ? 5 : 8)) {
            case 0 -> new Filter.IsNull(name);
            case 1 -> new Filter.In(name, List.of(value(column), value(column)));
            case 2 ->
                value(column) instanceof String text
                        ? new Filter.StartsWith(
                                name, text.substring(0, text.isEmpty() ? 0 : text.offsetByCodePoints(0, 1)))
                        : next(column, depth);
            case 3, 4 -> new Filter.Comparison(name, Filter.Operator.values()[random.nextInt(6)], value(column));
            case 5 -> new Filter.Not(next(column, depth - 1));
            case 6 -> new Filter.And(List.of(next(column, depth - 1), next(other, depth - 1)));
            default -> new Filter.Or(List.of(next(column, depth - 1), next(other, depth - 1)));
        };
    }

    /** The host offers no NaN. Some values are nudged to what the column cannot hold. */
    private Object value(int column) {
        Object value = rows.get(random.nextInt(rows.size())).get(column);
        if (value == null || value.equals(Double.NaN) || value.equals(Float.NaN)) {
            return value(column);
        } else if (random.nextInt(4) > 0) {
            return value;
        } else if (value instanceof String text) {
            return text + (random.nextBoolean() ? "\0" : " and much more");
        }
        return value instanceof LocalDateTime time ? time.plusNanos(1_000) : value;
    }

    boolean matches(Filter filter, List<Object> row) {
        return Boolean.TRUE.equals(truth(filter, row));
    }

    /** Null is unknown. */
    private Boolean truth(Filter filter, List<Object> row) {
        if (filter instanceof Filter.IsNull isNull) {
            return cell(isNull.column(), row) == null;
        } else if (filter instanceof Filter.StartsWith starts) {
            return cell(starts.column(), row) instanceof String text
                    ? (Boolean) text.startsWith(starts.prefix())
                    : null;
        } else if (filter instanceof Filter.In in) {
            Object cell = cell(in.column(), row);
            return cell == null ? null : (Boolean) in.values().stream().anyMatch(value -> compare(cell, value) == 0);
        } else if (filter instanceof Filter.Comparison comparison) {
            Object cell = cell(comparison.column(), row);
            return cell == null ? null : (Boolean) holds(comparison.operator(), compare(cell, comparison.value()));
        } else if (filter instanceof Filter.Not not) {
            Boolean operand = truth(not.operand(), row);
            return operand == null ? null : (Boolean) !operand;
        }
        Boolean decisive = filter instanceof Filter.Or;
        List<Filter> operands = filter instanceof Filter.Or or ? or.operands() : ((Filter.And) filter).operands();
        List<Boolean> truths =
                operands.stream().map(operand -> truth(operand, row)).toList();
        return truths.contains(decisive) ? decisive : truths.contains(null) ? null : (Boolean) !decisive;
    }

    private Object cell(String column, List<Object> row) {
        return row.get(columns.stream().map(Field::name).toList().indexOf(column));
    }

    private static boolean holds(Filter.Operator operator, int order) {
        return switch (operator) {
            case EQUAL -> order == 0;
            case NOT_EQUAL -> order != 0;
            case LESS -> order < 0;
            case LESS_OR_EQUAL -> order <= 0;
            case GREATER -> order > 0;
            case GREATER_OR_EQUAL -> order >= 0;
        };
    }

    @SuppressWarnings("unchecked")
    private static int compare(Object left, Object right) {
        if (left instanceof String text) {
            return compare(text.getBytes(StandardCharsets.UTF_8), ((String) right).getBytes(StandardCharsets.UTF_8));
        }
        return left instanceof byte[] bytes
                ? Arrays.compareUnsigned(bytes, (byte[]) right)
                : ((Comparable<Object>) left).compareTo(right);
    }
}
