package sunda.iceberg;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DateTimeUtil;
import sunda.spi.Filter;

/**
 * Turns filters into expressions that hold for every matching row, and perhaps for others. Iceberg's logic has two values,
 * so negations are moved to the leaves here, where NULL and NaN are accounted for; what has no safe form becomes true.
 */
final class Pruning {
    private final Schema schema;
    private final List<PartitionSpec> specs;

    Pruning(Schema schema, List<PartitionSpec> specs) {
        this.schema = schema;
        this.specs = specs;
    }

    Expression expression(Filter filter) {
        return expression(filter, false);
    }

    private Expression expression(Filter filter, boolean negated) {
        if (filter instanceof Filter.Not not) {
            return expression(not.operand(), !negated);
        } else if (filter instanceof Filter.And and) {
            return join(and.operands(), !negated, negated);
        } else if (filter instanceof Filter.Or or) {
            return join(or.operands(), negated, negated);
        } else if (filter instanceof Filter.IsNull test && isPrimitive(test.column())) {
            return negated ? Expressions.notNull(test.column()) : Expressions.isNull(test.column());
        } else if (filter instanceof Filter.StartsWith test
                && !negated
                && literal(test.column(), test.prefix()) != null) {
            return Expressions.startsWith(test.column(), test.prefix());
        } else if (filter instanceof Filter.Comparison test) {
            Operation operation = operation(test.operator());
            return compare(test.column(), negated ? operation.negate() : operation, List.of(test.value()));
        } else if (filter instanceof Filter.In test) {
            return compare(test.column(), negated ? Operation.NOT_IN : Operation.IN, test.values());
        }
        return Expressions.alwaysTrue();
    }

    private Expression join(List<Filter> operands, boolean all, boolean negated) {
        Stream<Expression> parts = operands.stream().map(operand -> expression(operand, negated));
        return all
                ? parts.reduce(Expressions.alwaysTrue(), Expressions::and)
                : parts.reduce(Expressions.alwaysFalse(), Expressions::or);
    }

    private static Operation operation(Filter.Operator operator) {
        return switch (operator) {
            case EQUAL -> Operation.EQ;
            case NOT_EQUAL -> Operation.NOT_EQ;
            case LESS -> Operation.LT;
            case LESS_OR_EQUAL -> Operation.LT_EQ;
            case GREATER -> Operation.GT;
            case GREATER_OR_EQUAL -> Operation.GT_EQ;
        };
    }

    private Expression compare(String column, Operation operation, List<Object> values) {
        List<Object> literals =
                values.stream().map(value -> literal(column, value)).toList();
        if (literals.stream().anyMatch(Objects::isNull)) {
            return Expressions.alwaysTrue();
        }
        Expression test = Expressions.predicate(operation, Expressions.ref(column), literals);
        boolean floating = values.get(0) instanceof Float || values.get(0) instanceof Double;
        // NaN lies above every number, and outside the bounds that Iceberg keeps.
        return switch (operation) {
            case GT, GT_EQ, NOT_EQ, NOT_IN -> floating ? Expressions.or(test, Expressions.isNaN(column)) : test;
            default -> test;
        };
    }

    private boolean isPrimitive(String column) {
        NestedField field = schema.asStruct().field(column);
        return field != null
                && switch (field.type().typeId()) {
                    case STRUCT, LIST, MAP, VARIANT, GEOMETRY, GEOGRAPHY, UNKNOWN -> false;
                    default -> true;
                };
    }

    /** Null when Iceberg would not compare the value as the host does. Its UUIDs, for one, have a signed order. */
    private Object literal(String column, Object value) {
        if (!isPrimitive(column)) {
            return null;
        }
        Type type = schema.asStruct().field(column).type();
        return switch (type.typeId()) {
            case BOOLEAN, STRING -> value;
            // The truncate transform wraps around near the lowest value.
            case INTEGER ->
                (Integer) value > Integer.MIN_VALUE / 2 && (Integer) value < Integer.MAX_VALUE ? value : null;
            case LONG -> (Long) value > Long.MIN_VALUE / 2 && (Long) value < Long.MAX_VALUE ? value : null;
            case FLOAT, DOUBLE -> Double.isFinite(((Number) value).doubleValue()) ? value : null;
            // The bucket transform hashes the unscaled value.
            case DECIMAL -> ((BigDecimal) value).scale() == ((Types.DecimalType) type).scale() ? value : null;
            case BINARY -> ByteBuffer.wrap((byte[]) value);
            case DATE -> isWithin(((LocalDate) value).getYear(), 1, 9999) ? value.toString() : null;
            case TIME -> DateTimeUtil.microsFromTime((LocalTime) value);
            case TIMESTAMP -> timestamp(value, 1, 9999);
            // An identity partition's projection takes the nanoseconds for microseconds.
            case TIMESTAMP_NANO -> isIdentityPartition(column) ? null : timestamp(value, 1678, 2261);
            default -> null;
        };
    }

    private boolean isIdentityPartition(String column) {
        int id = schema.asStruct().field(column).fieldId();
        return specs.stream().anyMatch(spec -> spec.identitySourceIds().contains(id));
    }

    /** As text, since Iceberg takes a number for microseconds whatever the column's unit. */
    private static String timestamp(Object value, int firstYear, int lastYear) {
        LocalDateTime utc = value instanceof Instant instant
                ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                : (LocalDateTime) value;
        return isWithin(utc.getYear(), firstYear, lastYear) ? utc + (value instanceof Instant ? "+00:00" : "") : null;
    }

    private static boolean isWithin(int year, int first, int last) {
        return year >= first && year <= last;
    }

    /** Drops the tests of other columns from an expression that this class made. */
    static Expression restrict(Expression expression, Predicate<String> columns) {
        if (expression instanceof And and) {
            return Expressions.and(restrict(and.left(), columns), restrict(and.right(), columns));
        } else if (expression instanceof Or or) {
            return Expressions.or(restrict(or.left(), columns), restrict(or.right(), columns));
        }
        return expression instanceof UnboundPredicate<?> test
                        && columns.test(test.ref().name())
                ? expression
                : Expressions.alwaysTrue();
    }
}
