package sunda.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The schemas that a catalog shows, by the database's own names. */
record SchemaFilter(boolean onlyCurrent, Set<String> included, Set<String> excluded) {
    static SchemaFilter of(JdbcProperties properties) {
        return new SchemaFilter(
                properties.flag(Key.ONLY_SPECIFIED_DATABASE, false),
                names(properties, Key.INCLUDE_DATABASE_LIST),
                names(properties, Key.EXCLUDE_DATABASE_LIST));
    }

    private static Set<String> names(JdbcProperties properties, Key key) {
        return Stream.of(properties.optional(key).orElse("").split(","))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toSet());
    }

    boolean hidesNothing() {
        return !onlyCurrent && included.isEmpty() && excluded.isEmpty();
    }

    List<String> visible(Namespace namespace) throws SQLException {
        Set<String> wanted = included;
        if (onlyCurrent && included.isEmpty()) {
            wanted = Set.of(namespace.currentSchema("name one in 'jdbc_url', or remove 'only_specified_database'"));
        }
        List<String> schemas = new ArrayList<>(namespace.schemas());
        if (!wanted.isEmpty()) {
            schemas.retainAll(wanted);
        }
        schemas.removeAll(excluded);
        return schemas;
    }
}
