package sunda.iceberg;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import sunda.hadoop.Storage;
import sunda.spi.Catalog;
import sunda.spi.CatalogFactory;
import sunda.spi.Table;
import sunda.spi.TableDefinition;

/** {@code iceberg:catalog}. */
final class IcebergCatalogFactory implements CatalogFactory {
    @Override
    public String name() {
        return "catalog";
    }

    @Override
    public Catalog open(Map<String, String> properties) {
        Settings settings = new Settings(properties);
        String type = settings.required(Key.CATALOG_TYPE, "hadoop, hms or rest");
        ReadOptions options = settings.readOptions();
        try (Storage storage = Storage.open(properties)) {
            Directory directory = switch (type.strip().toLowerCase(Locale.ROOT)) {
                case "hadoop" -> new WarehouseDirectory(settings, storage);
                case "hms", "hive" -> new MetastoreDirectory(settings, properties, storage);
                case "rest" -> new RestDirectory(settings, storage);
                default -> throw Settings.invalid("property '" + Key.CATALOG_TYPE + "' must be hadoop, hms or rest");
            };
            return new IcebergCatalog(directory, storage.share(), options);
        }
    }

    @Override
    public Optional<Table> openTable(TableDefinition definition) {
        Settings settings = new Settings(definition.options()).only("one table", Key.LOCATION, Key.ALLOW_MOVED_PATHS);
        ReadOptions options = settings.readOptions();
        try (Storage storage = Storage.open(definition.options())) {
            return Optional.of(new IcebergTable(TableFolder.open(settings, storage), storage, options));
        }
    }
}
