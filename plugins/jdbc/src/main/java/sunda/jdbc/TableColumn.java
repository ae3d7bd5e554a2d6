package sunda.jdbc;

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
}
