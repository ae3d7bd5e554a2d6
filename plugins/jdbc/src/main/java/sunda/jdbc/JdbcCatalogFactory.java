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
        SchemaFilter filter = SchemaFilter.of(properties);
        NameMapping names = NameMapping.of(properties);
        try (ConnectionPools.Lease lease = pools.lease(ConnectionSettings.of(properties))) {
            // A wrong URL or password is to fail this statement, not the first query.
            if (properties.flag(Key.TEST_CONNECTION, true)) {
                lease.pool().test();
            }
            return new JdbcCatalog(lease.share(), options, filter, names);
        }
    }

    @Override
    public Optional<Table> openTable(TableDefinition definition) {
        JdbcProperties properties = new JdbcProperties(definition.options());
        properties.reject(
                "this is one table, and not a catalog",
                Key.ONLY_SPECIFIED_DATABASE,
                Key.INCLUDE_DATABASE_LIST,
                Key.EXCLUDE_DATABASE_LIST,
                Key.LOWER_CASE_META_NAMES,
                Key.META_NAMES_MAPPING);
        Source source = Source.of(properties);
        TableOptions options = TableOptions.of(properties);
        try (ConnectionPools.Lease lease = pools.lease(ConnectionSettings.of(properties))) {
            Dialect dialect = lease.pool().dialect();
            String advice = source.query().isPresent() ? "; it must be valid as a subquery" : "";
            Planner planner = lease.pool()
                    .withSession(
                            "cannot read the columns of " + source + advice,
                            session -> Planner.describe(session, dialect, source.resolve(session, dialect)));
            options.partitioning().ifPresent(partitioning -> partitioning.requireUsable(planner));
            return Optional.of(new JdbcTable(lease.share(), planner, options));
        }
    }
}
