package sunda.jdbc;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;

/** Values as text that a database parses itself, so that no driver passes them through the JVM's zone or calendar. */
final class Temporals {
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("uuuu-MM-dd", Locale.ROOT);

    private Temporals() {}

    /** A date, time or timestamp as SQL writes it, and an instant in UTC without its offset. Empty for other values. */
    static Optional<String> temporal(Object value) {
        if (value instanceof LocalDate date) {
            return Optional.of(DATE.format(date).replace("+", ""));
        }
        if (value instanceof LocalTime time) {
            return Optional.of(DateTimeFormatter.ISO_LOCAL_TIME.format(time));
        }
        return dateTime(value)
                .map(moment -> temporal(moment.toLocalDate()).orElseThrow() + " "
                        + temporal(moment.toLocalTime()).orElseThrow());
    }

    /** A date at its start, a timestamp, or an instant in UTC. Empty for other values. */
    static Optional<LocalDateTime> dateTime(Object value) {
        if (value instanceof LocalDate date) {
            return Optional.of(date.atStartOfDay());
        }
        if (value instanceof Instant instant) {
            return Optional.of(LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
        }
        return value instanceof LocalDateTime moment ? Optional.of(moment) : Optional.empty();
    }

    /** True too for a value that has no year. */
    static boolean inYears(Object value, int first, int last) {
        return dateTime(value)
                .map(moment -> moment.getYear() >= first && moment.getYear() <= last)
                .orElse(true);
    }
}
