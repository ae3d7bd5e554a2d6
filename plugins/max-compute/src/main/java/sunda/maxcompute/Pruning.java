package sunda.maxcompute;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aliyun.odps.Column;
import com.aliyun.odps.OdpsType;
import com.aliyun.odps.PartitionSpec;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import sunda.spi.Filter;

/** Decides, from a partition's name, whether filters rule out all of its rows. */
final class Pruning {
    /** Not CHAR, whose padding the name does not show. */
    private static final Set<OdpsType> TEXT = Set.of(OdpsType.STRING, OdpsType.VARCHAR);

    private static final Set<OdpsType> INTEGERS =
            Set.of(OdpsType.TINYINT, OdpsType.SMALLINT, OdpsType.INT, OdpsType.BIGINT);

    /** Names that jobs give to partitions of nulls, whose rows may hold either the name or null. */
    private static final Set<String> NULL_NAMES = Set.of("__NULL__", "__HIVE_DEFAULT_PARTITION__", "NULL", "null", "");

    private final Map<String, OdpsType> keys = new HashMap<>();

    Pruning(List<Column> partitionKeys) {
        for (Column key : partitionKeys) {
            OdpsType type = key.getTypeInfo().getOdpsType();
            if (TEXT.contains(type) || INTEGERS.contains(type)) {
                keys.put(key.getName(), type);
            }
        }
    }

    /** Whether a filter speaks of a partition column. */
    boolean canUse(Filter filter) {
        String column = column(filter);
        return column != null
                ? keys.containsKey(column)
                : operands(filter).stream().anyMatch(this::canUse);
    }

    boolean mayMatch(List<Filter> filters, PartitionSpec partition) {
        return filters.stream().allMatch(filter -> mayBe(true, filter, partition));
    }

    /** Whether the filter may have this truth value for some row. */
    private boolean mayBe(boolean truth, Filter filter, PartitionSpec partition) {
        if (filter instanceof Filter.Not not) {
            return mayBe(!truth, not.operand(), partition);
        }
        if (filter instanceof Filter.And || filter instanceof Filter.Or) {
            Predicate<Filter> may = operand -> mayBe(truth, operand, partition);
            boolean needsAll = filter instanceof Filter.And ? truth : !truth;
            return needsAll
                    ? operands(filter).stream().allMatch(may)
                    : operands(filter).stream().anyMatch(may);
        }
        Object value = value(column(filter), partition);
        return value == null || holds(filter, value) == truth;
    }

    /** Null when it is not known. */
    private Object value(String column, PartitionSpec partition) {
        String text = keys.containsKey(column) ? partition.get(column) : null;
        if (text == null || NULL_NAMES.contains(text)) {
            return null;
        }
        if (TEXT.contains(keys.get(column))) {
            return text;
        }
        return text.matches("-?[0-9]{1,18}") ? Long.valueOf(text) : null;
    }

    private static boolean holds(Filter filter, Object value) {
        if (filter instanceof Filter.Comparison comparison) {
            int order = compare(value, comparison.value());
            return switch (comparison.operator()) {
                case EQUAL -> order == 0;
                case NOT_EQUAL -> order != 0;
                case LESS -> order < 0;
                case LESS_OR_EQUAL -> order <= 0;
                case GREATER -> order > 0;
                case GREATER_OR_EQUAL -> order >= 0;
            };
        } else if (filter instanceof Filter.In in) {
            return in.values().stream().anyMatch(other -> compare(value, other) == 0);
        }
        // What is left is IS NULL, of a value that is not.
        return filter instanceof Filter.StartsWith starts && ((String) value).startsWith(starts.prefix());
    }

    private static int compare(Object value, Object other) {
        return value instanceof String text
                ? Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) other).getBytes(UTF_8))
                : Long.compare((Long) value, ((Number) other).longValue());
    }

    /** Null for a compound filter, or one of an unknown kind. */
    private static String column(Filter filter) {
        if (filter instanceof Filter.Comparison comparison) {
            return comparison.column();
        } else if (filter instanceof Filter.In in) {
            return in.column();
        } else if (filter instanceof Filter.IsNull isNull) {
            return isNull.column();
        }
        return filter instanceof Filter.StartsWith starts ? starts.column() : null;
    }

    private static List<Filter> operands(Filter filter) {
        if (filter instanceof Filter.And and) {
            return and.operands();
        } else if (filter instanceof Filter.Or or) {
            return or.operands();
        }
        return filter instanceof Filter.Not not ? List.of(not.operand()) : List.of();
    }
}
