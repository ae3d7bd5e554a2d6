package sunda.jdbc;

import java.util.List;
import java.util.Optional;
import sunda.spi.Catalog;
import sunda.spi.Table;

/** One database. Nothing is cached, so every statement sees it as it is. */
final class JdbcCatalog implements Catalog {
    private final ConnectionPools.Lease lease;
    private final ConnectionPool pool;
    private final Dialect dialect;
    private final TableOptions options;

    JdbcCatalog(ConnectionPools.Lease lease, TableOptions options) {
        this.lease = lease;
        this.options = options;
        pool = lease.pool();
        dialect = pool.dialect();
    }

    @Override
    public List<String> schemas() {
        return pool.withSession("cannot list the schemas", session -> new Namespace(session, dialect).schemas());
    }

    @Override
    public List<String> tables(String schema) {
        return pool.withSession(
                "cannot list the tables of schema '" + schema + "'",
                session -> new Namespace(session, dialect).tables(schema));
    }

    @Override
    public Optional<Table> table(String schema, String name) {
        Optional<Planner> found = pool.withSession("cannot read the columns of table '" + name + "'", session -> {
            Optional<Relation> relation = new Namespace(session, dialect).find(schema, name);
            return relation.isEmpty()
                    ? Optional.empty()
                    : Optional.of(Planner.describe(session, dialect, relation.get()));
        });
        return found.map(planner -> new JdbcTable(lease.share(), planner, options));
    }

    @Override
    public Optional<Table> query(String text) {
        Relation relation = Relation.ofQuery(text);
        Planner planner = pool.withSession(
                "cannot read the columns of the query; it must be valid as a subquery",
                session -> Planner.describe(session, dialect, relation));
        return Optional.of(new JdbcTable(lease.share(), planner, options));
    }

    @Override
    public void close() {
        lease.close();
    }
}
