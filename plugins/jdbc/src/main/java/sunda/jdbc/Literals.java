package sunda.jdbc;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;

/** Values as the text that databases parse. Unlike drivers' conversions, it involves no calendar and no zone. */
final class Literals {
    private Literals() {}

    /** Instants are in UTC, and say so with {@code utc}. Years before 1 count backwards, and end in {@code era}. */
    static String text(Object value, String utc, String era) {
        if (value instanceof Instant instant) {
            return dateTime(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), utc, era);
        }
        if (value instanceof LocalDateTime dateTime) {
            return dateTime(dateTime, "", era);
        }
        if (value instanceof LocalDate date) {
            return date(date) + (date.getYear() < 1 ? era : "");
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
    }

    private static String dateTime(LocalDateTime value, String zone, String era) {
        return date(value.toLocalDate()) + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(value) + zone
                + (value.getYear() < 1 ? era : "");
    }

    private static String date(LocalDate date) {
        String iso = date.toString();
        String year = String.valueOf(date.getYear() < 1 ? 1 - date.getYear() : date.getYear());
        return "0".repeat(Math.max(0, 4 - year.length())) + year + iso.substring(iso.length() - "-01-31".length());
    }

    static boolean isTemporal(Object value) {
        return value instanceof Temporal;
    }

    /** An element of an array's text. */
    static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
