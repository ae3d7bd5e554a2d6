package sunda.jdbc;

import java.util.Map;
import java.util.Optional;
import sunda.spi.Catalog;
import sunda.spi.CatalogFactory;
import sunda.spi.Table;
import sunda.spi.TableDefinition;

/** {@code jdbc:catalog}. */
final class JdbcCatalogFactory implements CatalogFactory {
    private final ConnectionPools pools;

    JdbcCatalogFactory(ConnectionPools pools) {
        this.pools = pools;
    }

    @Override
    public String name() {
        return "catalog";
    }

    @Override
    public Catalog open(Map<String, String> given) {
        JdbcProperties properties = new JdbcProperties(given);
        properties.rejectSourceKeys("a catalog holds all of the database's tables");
        TableOptions options = TableOptions.of(properties);
        try (ConnectionPools.Lease lease = pools.lease(ConnectionSettings.of(properties))) {
            // A wrong URL or password is to fail this statement, not the first query.
            lease.pool().borrow().close();
            return new JdbcCatalog(lease.share(), options);
        }
    }

    @Override
    public Optional<Table> openTable(TableDefinition definition) {
        JdbcProperties properties = new JdbcProperties(definition.options());
        Source source = Source.of(properties);
        TableOptions options = TableOptions.of(properties);
        try (ConnectionPools.Lease lease = pools.lease(ConnectionSettings.of(properties))) {
            Dialect dialect = lease.pool().dialect();
            String advice = source.query().isPresent() ? "; it must be valid as a subquery" : "";
            Planner planner = lease.pool()
                    .withSession(
                            "cannot read the columns of " + source + advice,
                            session -> Planner.describe(session, dialect, source.resolve(session, dialect)));
            return Optional.of(new JdbcTable(lease.share(), planner, options));
        }
    }
}
