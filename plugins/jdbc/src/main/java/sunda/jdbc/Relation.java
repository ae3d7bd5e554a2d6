package sunda.jdbc;

import java.util.Optional;

/**
 * Something to select from.
 *
 * @param sql what follows {@code FROM}
 * @param schema empty when only {@code sql} tells it
 * @param table the name of the table or view; empty for a user's query
 */
record Relation(String sql, Optional<String> schema, Optional<String> table) {
    static Relation ofQuery(String query) {
        // The line break ends a trailing comment. Oracle allows no AS before the alias.
        return new Relation(
                "(" + QueryText.withoutTerminator(query) + "\n) sunda_query", Optional.empty(), Optional.empty());
    }
}
