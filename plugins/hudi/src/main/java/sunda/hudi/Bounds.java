package sunda.hudi;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.column.statistics.Statistics;
import sunda.spi.Filter;
import sunda.spi.TimeUnit;
import sunda.spi.Type;

/** A range, with both ends, outside which no row matches: of an integer, a date or a timestamp as Parquet stores it. */
record Bounds(String column, long low, long high) {
    static List<Bounds> of(List<Filter> filters, Map<String, Type> types) {
        List<Bounds> bounds = new ArrayList<>();
        for (Filter filter : filters) {
            if (filter instanceof Filter.And and) {
                bounds.addAll(of(and.operands(), types));
            } else if (filter instanceof Filter.Comparison comparison) {
                String column = comparison.column();
                stored(comparison.value(), types.get(column))
                        .ifPresent(value -> bounds.add(
                                switch (comparison.operator()) {
                                    case EQUAL -> new Bounds(column, value, value);
                                    case LESS, LESS_OR_EQUAL -> new Bounds(column, Long.MIN_VALUE, value);
                                    case GREATER, GREATER_OR_EQUAL -> new Bounds(column, value, Long.MAX_VALUE);
                                    case NOT_EQUAL -> new Bounds(column, Long.MIN_VALUE, Long.MAX_VALUE);
                                }));
            }
        }
        return bounds;
    }

    private static Optional<Long> stored(Object value, Type type) {
        if (value instanceof Integer || value instanceof Long) {
            return Optional.of(((Number) value).longValue());
        }
        if (value instanceof LocalDate date) {
            return Optional.of(date.toEpochDay());
        }
        if (value instanceof LocalDateTime time) {
            return stored(time.toInstant(ZoneOffset.UTC), type);
        }
        if (value instanceof Instant time && type.unit() != TimeUnit.NANOSECOND) {
            return Optional.of(time.getEpochSecond() * type.unit().perSecond()
                    + time.getNano() / type.unit().nanoseconds());
        }
        return Optional.empty();
    }

    boolean excludes(Statistics<?> statistics) {
        return statistics != null
                && statistics.hasNonNullValue()
                && statistics.genericGetMin() instanceof Number min
                && statistics.genericGetMax() instanceof Number max
                && (max.longValue() < low || min.longValue() > high);
    }
}
