package sunda.jdbc;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** What the properties of a single table or a reader say to read: a table, perhaps with its schema, or a query. */
record Source(Optional<String> schema, Optional<String> table, Optional<String> query) {
    static Source of(JdbcProperties properties) {
        properties.reject("only the writer runs it", Key.INSERT_SQL);
        Optional<String> schema = properties.optional(Key.SCHEMA);
        Optional<String> table = properties.optional(Key.TABLE);
        Optional<String> query = properties.optional(Key.QUERY_SQL).map(QueryText::withoutTerminator);
        if (table.isPresent() == query.isPresent()) {
            throw Errors.invalid("set exactly one of the properties 'table' and 'query_sql'");
        }
        if (query.isPresent() && schema.isPresent()) {
            throw Errors.invalid("property 'schema' goes with 'table'; in 'query_sql', qualify the names");
        }
        if (query.filter(String::isEmpty).isPresent()) {
            throw Errors.invalid("property 'query_sql' is empty; set it to a SELECT statement");
        }
        return new Source(schema, table, query);
    }

    Relation resolve(Session session, Dialect dialect) throws SQLException {
        if (query.isPresent()) {
            return Relation.ofQuery(query.get());
        }
        Namespace namespace = new Namespace(session, dialect);
        String schemaName = schema.isPresent() ? schema.get() : namespace.currentSchema("set property 'schema'");
        String name = table.orElseThrow();
        Optional<Relation> found = namespace.find(schemaName, name);
        if (found.isPresent()) {
            return found.get();
        }
        List<String> schemas = namespace.schemas();
        if (!schemas.contains(schemaName)) {
            throw Errors.notFound("there is no schema '" + schemaName + "'", schemaName, schemas);
        }
        throw Errors.notFound(
                "schema '" + schemaName + "' has no table '" + name + "'", name, namespace.tables(schemaName));
    }

    @Override
    public String toString() {
        return table.map(name -> "table '" + name + "'").orElse("'query_sql'");
    }
}
