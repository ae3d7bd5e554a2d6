package sunda.trino;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import sunda.spi.Filter;
import sunda.spi.FilterSupport;

/** A request's filters as Trino's sets of values by column. A condition that has no exact set is left out. */
final class Domains {
    /** A condition on one column: the values that make it true, and false. The rest, at most NULL, make it unknown. */
    private record Truth(Column column, Domain yes, Domain no) {
        static Truth of(Column column, ValueSet values) {
            return new Truth(column, Domain.create(values, false), Domain.create(values.complement(), false));
        }

        Truth not() {
            return new Truth(column, no, yes);
        }

        Truth and(Truth other) {
            return new Truth(column, yes.intersect(other.yes), no.union(other.no));
        }
    }

    private final Map<String, Column> columns;
    private final Map<ColumnHandle, Domain> domains = new LinkedHashMap<>();
    /** For each filter, the column of each of its conjuncts that has a set. */
    private final List<List<Optional<ColumnHandle>>> conjuncts = new ArrayList<>();

    Domains(Map<String, Column> columns, List<Filter> filters) {
        this.columns = columns;
        for (Filter filter : filters) {
            List<Optional<Truth>> truths = flatten(filter).map(this::truth).toList();
            truths.stream()
                    .flatMap(Optional::stream)
                    .forEach(truth -> domains.merge(truth.column().handle(), truth.yes(), Domain::intersect));
            conjuncts.add(truths.stream()
                    .map(truth -> truth.map(known -> known.column().handle()))
                    .toList());
        }
        domains.values().removeIf(Domains::differsOnNaN);
    }

    /** To Sunda NaN lies above every number, and to Trino in no range. */
    private static boolean differsOnNaN(Domain domain) {
        ValueSet values = domain.getValues();
        return (domain.getType() instanceof DoubleType || domain.getType() instanceof RealType)
                && !values.isAll()
                && !values.isNone()
                && values.getRanges().getSpan().isHighUnbounded();
    }

    TupleDomain<ColumnHandle> summary() {
        return TupleDomain.withColumnDomains(domains);
    }

    /** The mark of each filter, given what the connector left of {@link #summary} for the engine to check. */
    List<FilterSupport> support(TupleDomain<ColumnHandle> remaining) {
        List<FilterSupport> marks = new ArrayList<>();
        for (List<Optional<ColumnHandle>> parts : conjuncts) {
            List<ColumnHandle> offered = parts.stream()
                    .flatMap(Optional::stream)
                    .filter(domains::containsKey)
                    .toList();
            boolean enforced = remaining
                    .getDomains()
                    .filter(left -> offered.stream().noneMatch(left::containsKey))
                    .isPresent();
            marks.add(
                    offered.isEmpty()
                            ? FilterSupport.UNHANDLED
                            : enforced && offered.size() == parts.size() ? FilterSupport.EXACT : FilterSupport.INEXACT);
        }
        return marks;
    }

    private static Stream<Filter> flatten(Filter filter) {
        return filter instanceof Filter.And and ? and.operands().stream().flatMap(Domains::flatten) : Stream.of(filter);
    }

    private Optional<Truth> truth(Filter filter) {
        if (filter instanceof Filter.Comparison comparison) {
            return column(comparison.column())
                    .flatMap(column -> Literals.of(column.type(), comparison.value())
                            .map(value -> Truth.of(column, values(column.type(), comparison.operator(), value))));
        } else if (filter instanceof Filter.In in) {
            return column(in.column())
                    .flatMap(column -> all(in.values().stream().map(value -> Literals.of(column.type(), value)))
                            .map(values -> Truth.of(column, ValueSet.copyOf(column.type(), values))));
        } else if (filter instanceof Filter.IsNull isNull) {
            return column(isNull.column())
                    .map(column -> new Truth(column, Domain.onlyNull(column.type()), Domain.notNull(column.type())));
        } else if (filter instanceof Filter.StartsWith startsWith) {
            return prefixRange(startsWith.column(), startsWith.prefix());
        } else if (filter instanceof Filter.Not not) {
            return truth(not.operand()).map(Truth::not);
        } else if (filter instanceof Filter.And and) {
            return all(and.operands().stream().map(this::truth))
                    .filter(truths -> truths.stream()
                                    .map(truth -> truth.column().name())
                                    .distinct()
                                    .count()
                            == 1)
                    .flatMap(truths -> truths.stream().reduce(Truth::and));
        } else if (filter instanceof Filter.Or or) {
            return truth(new Filter.And(
                            or.operands().stream().<Filter>map(Filter.Not::new).toList()))
                    .map(Truth::not);
        }
        return Optional.empty();
    }

    /** UTF-8 sorts as code points do, so the strings with a prefix end where its last code point is one higher. */
    private Optional<Truth> prefixRange(String column, String prefix) {
        int[] points = prefix.codePoints().toArray();
        int next = points.length == 0 ? -1 : ++points[points.length - 1];
        if (!Character.isValidCodePoint(next) || next == Character.MIN_SURROGATE) {
            return Optional.empty();
        }
        return truth(new Filter.And(List.of(
                new Filter.Comparison(column, Filter.Operator.GREATER_OR_EQUAL, prefix),
                new Filter.Comparison(column, Filter.Operator.LESS, new String(points, 0, points.length)))));
    }

    private Optional<Column> column(String name) {
        return Optional.ofNullable(columns.get(name)).filter(column -> Literals.comparesAlike(column.type()));
    }

    private static <T> Optional<List<T>> all(Stream<Optional<T>> parts) {
        List<Optional<T>> list = parts.toList();
        return list.contains(Optional.empty())
                ? Optional.empty()
                : Optional.of(list.stream().map(Optional::get).toList());
    }

    private static ValueSet values(Type type, Filter.Operator operator, Object value) {
        return switch (operator) {
            case EQUAL -> ValueSet.of(type, value);
            case NOT_EQUAL -> ValueSet.of(type, value).complement();
            case LESS -> ValueSet.ofRanges(Range.lessThan(type, value));
            case LESS_OR_EQUAL -> ValueSet.ofRanges(Range.lessThanOrEqual(type, value));
            case GREATER -> ValueSet.ofRanges(Range.greaterThan(type, value));
            case GREATER_OR_EQUAL -> ValueSet.ofRanges(Range.greaterThanOrEqual(type, value));
        };
    }
}
