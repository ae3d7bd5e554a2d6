package sunda.jdbc;

import java.util.List;
import java.util.Optional;

/**
 * A column as a plan needs it.
 *
 * @param sql its quoted name
 * @param holdsAnyText whether its character set is known to have every character
 */
record TableColumn(Column column, String sql, Comparability comparability, boolean holdsAnyText) {
    TableColumn(Column column, String sql, Comparability comparability) {
        this(column, sql, comparability, false);
    }

    /** The column with exactly this name or, failing that, the only one that differs from it in case alone. */
    static Optional<TableColumn> find(List<TableColumn> columns, String name) {
        List<TableColumn> alike = columns.stream()
                .filter(other -> other.column.name().equalsIgnoreCase(name))
                .toList();
        return alike.stream()
                .filter(other -> alike.size() == 1 || other.column.name().equals(name))
                .findFirst();
    }

    TableColumn renamed(String name) {
        return new TableColumn(new Column(name, column.type()), sql, comparability, holdsAnyText);
    }
}
