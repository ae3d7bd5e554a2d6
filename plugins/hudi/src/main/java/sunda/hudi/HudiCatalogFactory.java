package sunda.hudi;

import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import sunda.hadoop.Storage;
import sunda.metastore.Metastore;
import sunda.spi.Catalog;
import sunda.spi.CatalogFactory;
import sunda.spi.Table;
import sunda.spi.TableDefinition;

/** Opens a Hive metastore's Hudi tables, or one table by its path. */
record HudiCatalogFactory(ZoneId zone) implements CatalogFactory {
    @Override
    public String name() {
        return "catalog";
    }

    @Override
    public Catalog open(Map<String, String> properties) {
        Settings settings = Settings.ofCatalog(properties, zone);
        boolean synced = settings.syncedPartitions();
        try (Storage storage = Storage.open(properties)) {
            return new HudiCatalog(settings, synced, Metastore.open(properties, storage), storage.share());
        }
    }

    @Override
    public Optional<Table> openTable(TableDefinition definition) {
        return Optional.of(HudiTable.open(definition.options(), zone));
    }
}
