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

    /** The driver goes through the JVM's zone, and so loses the offset in an hour that the clocks there repeat. */
    static void readInstant(ResultSet row, int index, ColumnWriter target) throws SQLException {
        OffsetDateTime value = (OffsetDateTime) row.getObject(index);
        if (value == null) {
            target.appendNull();
            return;
        }
        requireFinite(value.toInstant());
        ZoneId zone = ZoneId.systemDefault();
        if (zone.getRules().getValidOffsets(value.toLocalDateTime()).size() > 1) {
            throw new SQLDataException("DuckDB's driver cannot tell apart the two " + value.toLocalDateTime() + " of "
                    + zone + "; set time_zone to UTC");
        }
        target.appendInstant(value.toInstant());
    }

    private static void requireFinite(Instant instant) throws SQLException {
        if (INFINITIES.contains(instant)) {
            throw new SQLDataException("it holds an infinity");
        }
    }
}
