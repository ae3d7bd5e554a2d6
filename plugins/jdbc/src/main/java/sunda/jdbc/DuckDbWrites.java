package sunda.jdbc;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.temporal.Temporal;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sunda.spi.Field;
import sunda.spi.Type;

/** Writing to DuckDB. Times, decimals and nested values go as text, which it casts to the column's type. */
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
        boolean asText = value instanceof Temporal
                || value instanceof BigDecimal
                || !column.type().children().isEmpty();
        super.bind(statement, index, asText ? text(value, column.type()) : value, column);
    }

    private static String text(Object value, Type type) {
        List<Field> parts = type.children();
        if (value instanceof Map<?, ?> entries) {
            return entries.entrySet().stream()
                    .map(entry -> part(entry.getKey(), parts.get(0)) + "=" + part(entry.getValue(), parts.get(1)))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        if (value instanceof List<?> members && type.kind() == Type.Kind.STRUCT) {
            return IntStream.range(0, parts.size())
                    .mapToObj(i -> Literals.quoted(parts.get(i).name()) + ": " + part(members.get(i), parts.get(i)))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        if (value instanceof List<?> elements) {
            return elements.stream()
                    .map(element -> part(element, parts.get(0)))
                    .collect(Collectors.joining(", ", "[", "]"));
        }
        if (value instanceof byte[] bytes) {
            return BLOB.formatHex(bytes);
        }
        // The era follows the date here, and not the time.
        String text = Literals.text(value);
        return value instanceof Temporal ? text.replaceFirst("^(\\S+)(.*) BC$", "$1 (BC)$2") : text;
    }

    private static String part(Object value, Field part) {
        if (value == null) {
            return "NULL";
        }
        String text = text(value, part.type());
        return part.type().children().isEmpty() ? Literals.quoted(text) : text;
    }
}
