package sunda.jdbc;

import java.util.List;

/**
 * A statement for the database.
 *
 * @param parameters one for each {@code ?}, in the classes that filters use, with every integer that fits as a Long
 * @param maxRows a limit for the driver to apply, where the SQL cannot state one; 0 for none
 */
record RemoteQuery(String sql, List<Object> parameters, int maxRows) {
    RemoteQuery(String sql) {
        this(sql, List.of(), 0);
    }

    /** One line, without the parameters' values. */
    @Override
    public String toString() {
        return sql.replaceAll("\\s*\\R\\s*", " ") + (maxRows > 0 ? " (at most " + maxRows + " rows)" : "");
    }
}
