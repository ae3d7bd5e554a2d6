package sunda.jdbc;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/** Writing to DuckDB. Times, decimals and lists go as text, which it casts to the column's type. */
final class DuckDbWrites extends WriteDialect {
    private static final HexFormat BLOB = HexFormat.of().withPrefix("\\x");

    @Override
    boolean prefersManyRows() {
        return true;
    }

    @Override
    boolean limitsText() {
        return false;
    }

    @Override
    int fractionDigits(TargetColumn column) {
        return digitsOfUnit(column);
    }

    @Override
    void bind(PreparedStatement statement, int index, Object value, TargetColumn column) throws SQLException {
        boolean asText = Literals.isTemporal(value) || value instanceof BigDecimal || value instanceof List<?>;
        super.bind(statement, index, asText ? text(value) : value, column);
    }

    private static String text(Object value) {
        if (value instanceof List<?> elements) {
            return elements.stream().map(DuckDbWrites::element).collect(Collectors.joining(", ", "[", "]"));
        }
        if (value instanceof byte[] bytes) {
            return BLOB.formatHex(bytes);
        }
        String text = Literals.text(value, "+00", " BC");
        // The era follows the date here, and not the time.
        return Literals.isTemporal(value) ? text.replaceFirst("^(\\S+)(.*) BC$", "$1 (BC)$2") : text;
    }

    private static String element(Object value) {
        if (value == null) {
            return "NULL";
        }
        return value instanceof List<?> ? text(value) : Literals.quoted(text(value));
    }
}
