package sunda.bench.jdbc;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.apache.arrow.vector.util.Text;

/** What every reader must agree on. Timed runs leave out the sum, which is no part of reading. */
final class Tally {
    final boolean sums;
    long rows;
    long nulls;
    long sum;

    Tally(boolean sums) {
        this.sums = sums;
    }

    void add(long value, boolean isNull) {
        if (isNull) {
            nulls++;
        } else if (sums) {
            sum += value;
        }
    }

    void add(Object value) {
        if (value == null) {
            nulls++;
        } else if (sums) {
            sum += number(value);
        }
    }

    /** As {@code sum} in benches/jdbc.rs counts it. */
    private static long number(Object value) {
        if (value instanceof Double number) {
            return Double.doubleToRawLongBits(number);
        } else if (value instanceof BigDecimal decimal) {
            return decimal.unscaledValue().longValueExact();
        } else if (value instanceof String || value instanceof Text) {
            return value.toString().getBytes(StandardCharsets.UTF_8).length;
        } else if (value instanceof LocalDate date) {
            return date.toEpochDay();
        } else if (value instanceof LocalDateTime time) {
            return time.toEpochSecond(ZoneOffset.UTC) * 1_000_000 + time.getNano() / 1_000;
        } else if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        return ((Number) value).longValue();
    }
}
