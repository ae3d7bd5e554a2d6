package sunda.jdbc;

/**
 * A column as a plan needs it.
 *
 * @param sql its quoted name
 */
record TableColumn(Column column, String sql, Comparability comparability) {}
