package sunda.jdbc;

import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sunda.spi.ColumnWriter;

/** DuckDB's dates and times. Its driver gives an infinity as the last day that the type could count to. */
final class DuckDbCells {
    /** Where microseconds and nanoseconds since 1970 reach the end of a long. */
    private static final Set<Instant> INFINITIES = Stream.of(ChronoUnit.MICROS, ChronoUnit.NANOS)
            .flatMap(unit ->
                    Stream.of(Instant.EPOCH.plus(Long.MAX_VALUE, unit), Instant.EPOCH.minus(Long.MAX_VALUE, unit)))
            .collect(Collectors.toUnmodifiableSet());

    private DuckDbCells() {}

    /** Asking for a LocalDate by its class would pass it through the Julian calendar. */
    static void readDate(ResultSet row, int index, ColumnWriter target) throws SQLException {
        LocalDate date = (LocalDate) row.getObject(index);
        if (date != null && Math.abs(date.toEpochDay()) >= Integer.MAX_VALUE) {
            throw new SQLDataException("it holds an infinity");
        }
        target.appendObject(date);
    }

    static void readTime(ResultSet row, int index, ColumnWriter target) throws SQLException {
        target.appendObject(row.getObject(index));
    }

    static void readTimestamp(ResultSet row, int index, ColumnWriter target) throws SQLException {
        LocalDateTime value = row.getObject(index, LocalDateTime.class);
        if (value != null) {
            requireFinite(value.toInstant(ZoneOffset.UTC));
        }
        target.appendObject(value);
    }

    /** Unlike a LocalDateTime, the count can be had of an array's element too. */
    static void readMicros(ResultSet row, int index, ColumnWriter target) throws SQLException {
        long micros = row.getLong(index);
        if (row.wasNull()) {
            target.appendNull();
        } else if (Math.abs(micros) == Long.MAX_VALUE) {
            throw new SQLDataException("it holds an infinity");
        } else {
            target.appendLong(micros);
        }
    }

    static void readInstant(ResultSet row, int index, ColumnWriter target) throws SQLException {
        OffsetDateTime value = (OffsetDateTime) row.getObject(index);
        if (value == null) {
            target.appendNull();
            return;
        }
        Instant instant = instantOf(value);
        requireFinite(instant);
        target.appendInstant(instant);
    }

    /** The driver gives the right time in the JVM's zone, but near a change of the clocks perhaps the other offset. */
    private static Instant instantOf(OffsetDateTime value) throws SQLException {
        ZoneRules rules = ZoneId.systemDefault().getRules();
        ZoneOffset before = rules.getOffset(value.minusDays(1).toInstant());
        ZoneOffset after = rules.getOffset(value.plusDays(1).toInstant());
        if (before.equals(after) || !List.of(before, after).contains(value.getOffset())) {
            return value.toInstant();
        }
        List<ZoneOffset> offsets = rules.getValidOffsets(value.toLocalDateTime());
        if (offsets.size() != 1) {
            throw new SQLDataException("DuckDB's driver loses the offset of " + value.toLocalDateTime() + " in "
                    + ZoneId.systemDefault() + "; set time_zone to UTC");
        }
        return value.toLocalDateTime().toInstant(offsets.get(0));
    }

    private static void requireFinite(Instant instant) throws SQLException {
        if (INFINITIES.contains(instant)) {
            throw new SQLDataException("it holds an infinity");
        }
    }
}
