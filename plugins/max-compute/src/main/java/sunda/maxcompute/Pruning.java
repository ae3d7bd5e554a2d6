package sunda.maxcompute;

import com.aliyun.odps.Column;
import com.aliyun.odps.OdpsType;
import com.aliyun.odps.PartitionSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sunda.spi.Filter;
import sunda.support.Candidates;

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
        Candidates candidates = column -> values(column, partition);
        return candidates.mayMatch(filters);
    }

    /** The one value of a column, or null when it is not known. */
    private List<Object> values(String column, PartitionSpec partition) {
        String text = keys.containsKey(column) ? partition.get(column) : null;
        if (text == null || NULL_NAMES.contains(text)) {
            return null;
        }
        if (TEXT.contains(keys.get(column))) {
            return List.of(text);
        }
        return text.matches("-?[0-9]{1,18}") ? List.of(Long.valueOf(text)) : null;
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
