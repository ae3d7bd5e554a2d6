package sunda.hive;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import sunda.hadoop.Storage;
import sunda.hive.plan.PlanSettings;
import sunda.hive.plan.Planner;
import sunda.metastore.Metastore;
import sunda.spi.Catalog;
import sunda.spi.CatalogFactory;
import sunda.spi.Table;
import sunda.spi.TableDefinition;
import sunda.spi.TimeUnit;

/** {@code hive:catalog}. */
record HiveCatalogFactory(Planner planner) implements CatalogFactory {
    private static final String METASTORE_TYPE = "hive.metastore.type";
    /** Doris needs it to choose a client. Here one client serves every version. */
    private static final String VERSION = "hive.version";

    @Override
    public String name() {
        return "catalog";
    }

    @Override
    public Catalog open(Map<String, String> given) {
        UserProperties properties = new UserProperties(
                given, List.of(METASTORE_TYPE, VERSION, UserProperties.TIMESTAMP_UNIT, "hive.metastore.uris"));
        for (String key : properties.rest().keySet()) {
            if (!Metastore.takes(key)) {
                throw UserProperties.unknown(key, "", properties.knownKeys());
            }
        }
        if (!properties.present(METASTORE_TYPE).orElse("hms").strip().matches("(?i)hms|hive")) {
            throw UserProperties.invalid(
                    "property '" + METASTORE_TYPE + "' must be hms; only a Thrift metastore is supported");
        }
        PlanSettings settings = PlanSettings.read(given);
        TimeUnit timestampUnit = properties.timestampUnit();
        try (Storage storage = Storage.open(given)) {
            return new HiveCatalog(
                    Metastore.open(given, storage), storage.share(), planner.catalog(settings), timestampUnit);
        }
    }

    @Override
    public Optional<Table> openTable(TableDefinition definition) {
        return Optional.of(FolderTable.open(definition, planner));
    }
}
