package sunda.jdbc;

import java.math.BigDecimal;

/** Values as the text that PostgreSQL and DuckDB parse. */
final class Literals {
    private Literals() {}

    /** Instants are in UTC, and say so. Years before 1 count backwards, and end in BC. */
    static String text(Object value) {
        return PostgresDialect.temporal(value)
                .orElseGet(() -> value instanceof BigDecimal number ? number.toPlainString() : value.toString());
    }

    /** An element of an array's text. */
    static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
