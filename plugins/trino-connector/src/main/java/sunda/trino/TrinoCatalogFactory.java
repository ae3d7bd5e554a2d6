package sunda.trino;

import java.util.Map;
import sunda.spi.Catalog;
import sunda.spi.CatalogFactory;

/** The factory {@code catalog}. */
record TrinoCatalogFactory(Connectors connectors) implements CatalogFactory {
    @Override
    public String name() {
        return "catalog";
    }

    @Override
    public Catalog open(Map<String, String> properties) throws Exception {
        Settings settings = Settings.parse(properties);
        return new TrinoCatalog(connectors.acquireForCatalog(settings), settings);
    }
}
