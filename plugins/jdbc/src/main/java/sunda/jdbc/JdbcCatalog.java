package sunda.jdbc;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sunda.spi.Catalog;
import sunda.spi.Table;

/** One database. Nothing is cached, so every statement sees it as it is. */
final class JdbcCatalog implements Catalog {
    private final ConnectionPools.Lease lease;
    private final ConnectionPool pool;
    private final TableOptions options;
    private final SchemaFilter filter;
    private final NameMapping names;

    JdbcCatalog(ConnectionPools.Lease lease, TableOptions options, SchemaFilter filter, NameMapping names) {
        this.lease = lease;
        this.options = options;
        this.filter = filter;
        this.names = names;
        pool = lease.pool();
    }

    @Override
    public List<String> schemas() {
        return pool.withSession(
                "cannot list the schemas",
                session -> List.copyOf(
                        schemas(new Namespace(session, pool.dialect())).keySet()));
    }

    private Map<String, String> schemas(Namespace namespace) throws SQLException {
        return names.byLocalName(List.of(), filter.visible(namespace));
    }

    /** Null when there is none. */
    private String remoteSchema(Namespace namespace, String schema) throws SQLException {
        return filter.hidesNothing() && names.changesNothing()
                ? schema
                : schemas(namespace).get(schema);
    }

    @Override
    public List<String> tables(String schema) {
        return pool.withSession("cannot list the tables of schema '" + schema + "'", session -> {
            Namespace namespace = new Namespace(session, pool.dialect());
            String remote = remoteSchema(namespace, schema);
            return remote == null
                    ? List.of()
                    : List.copyOf(tables(namespace, remote).keySet());
        });
    }

    private Map<String, String> tables(Namespace namespace, String remoteSchema) throws SQLException {
        return names.byLocalName(List.of(remoteSchema), namespace.tables(remoteSchema));
    }

    @Override
    public Optional<Table> table(String schema, String name) {
        Optional<Planner> found = pool.withSession("cannot read the columns of table '" + name + "'", session -> {
            Optional<Relation> relation = find(new Namespace(session, pool.dialect()), schema, name);
            return relation.isEmpty()
                    ? Optional.empty()
                    : Optional.of(Planner.describe(session, pool.dialect(), relation.get()));
        });
        return found.map(planner -> planner.renamed(names))
                .map(planner -> new JdbcTable(lease.share(), planner, options));
    }

    private Optional<Relation> find(Namespace namespace, String schema, String name) throws SQLException {
        String remoteSchema = remoteSchema(namespace, schema);
        if (remoteSchema == null) {
            return Optional.empty();
        }
        String remote =
                names.changesNothing() ? name : tables(namespace, remoteSchema).get(name);
        return remote == null ? Optional.empty() : namespace.find(remoteSchema, remote);
    }

    /** It is never read in ranges, which would run it many times and lose its order. */
    @Override
    public Optional<Table> query(String text) {
        Relation relation = Relation.ofQuery(text);
        Planner planner = pool.withSession(
                "cannot read the columns of the query; it must be valid as a subquery",
                session -> Planner.describe(session, pool.dialect(), relation));
        return Optional.of(new JdbcTable(lease.share(), planner, options.unpartitioned()));
    }

    @Override
    public void close() {
        lease.close();
    }
}
