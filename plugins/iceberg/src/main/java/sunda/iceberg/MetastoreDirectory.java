package sunda.iceberg;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import sunda.hadoop.Storage;
import sunda.metastore.Metastore;

/** A Hive catalog: the metastore holds the location of each table's current metadata file. */
final class MetastoreDirectory implements Directory {
    private final Metastore metastore;
    private final Storage storage;

    MetastoreDirectory(Settings settings, Map<String, String> properties, Storage storage) {
        // Other engines ask for a warehouse, which only writing needs.
        settings.only("an hms catalog", Key.CATALOG_TYPE, Key.WAREHOUSE);
        metastore = Metastore.open(properties, storage);
        this.storage = storage.share();
    }

    @Override
    public List<String> schemas() {
        return metastore.databases();
    }

    @Override
    public List<String> tables(String schema) {
        return metastore.tables(schema, table -> isIceberg(table.getParameters()));
    }

    @Override
    public Optional<TableState> load(String schema, String name) {
        return metastore.table(schema, name).map(table -> {
            if (!isIceberg(table.getParameters())) {
                throw Settings.invalid(
                        schema + "." + name + " is not an Iceberg table; read it through a catalog of its own format");
            }
            String location = table.getParameters().get("metadata_location");
            if (location == null) {
                throw Settings.invalid(schema + "." + name + " has no 'metadata_location' in the metastore; read its"
                        + " folder with CREATE EXTERNAL TABLE ... STORED AS iceberg");
            }
            Path file = storage.path(location);
            return TableState.current(TableState.read(storage, file.toString()), Place.unmoved(file.toString()));
        });
    }

    private static boolean isIceberg(Map<String, String> parameters) {
        return parameters != null && "iceberg".equalsIgnoreCase(parameters.get("table_type"));
    }

    @Override
    public void close() {
        try (storage) {
            metastore.close();
        }
    }
}
