package sunda.paimon;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import sunda.hadoop.Storage;
import sunda.metastore.Metastore;
import sunda.spi.Catalog;
import sunda.spi.CatalogFactory;
import sunda.spi.Table;
import sunda.spi.TableDefinition;

/** {@code paimon:catalog}. */
final class PaimonCatalogFactory implements CatalogFactory {
    @Override
    public String name() {
        return "catalog";
    }

    @Override
    public Catalog open(Map<String, String> given) {
        PaimonProperties properties = PaimonProperties.ofCatalog(given);
        String type = properties.present(PaimonProperties.CATALOG_TYPE).orElse("filesystem");
        try (Storage storage = Storage.open(given)) {
            return switch (type.strip().toLowerCase(Locale.ROOT)) {
                case "filesystem" -> {
                    if (given.keySet().stream().anyMatch(Metastore::takes)) {
                        throw PaimonProperties.invalid(
                                "a filesystem catalog has no metastore; set '" + PaimonProperties.CATALOG_TYPE
                                        + "' to hms, or remove the 'hive.metastore.*' properties");
                    }
                    yield WarehouseCatalog.open(
                            storage,
                            properties.required(PaimonProperties.WAREHOUSE, "the folder that holds the databases"));
                }
                case "hms", "hive" -> HiveCatalog.open(storage, given);
                default ->
                    throw PaimonProperties.invalid(
                            "property '" + PaimonProperties.CATALOG_TYPE + "' must be filesystem, hms or hive");
            };
        }
    }

    @Override
    public Optional<Table> openTable(TableDefinition definition) {
        String location = PaimonProperties.ofTable(definition.options()).location();
        try (Storage storage = Storage.open(definition.options())) {
            return Optional.of(PaimonTable.open(storage, location));
        }
    }
}
