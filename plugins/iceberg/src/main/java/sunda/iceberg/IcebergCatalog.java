package sunda.iceberg;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import sunda.hadoop.Storage;
import sunda.spi.Catalog;
import sunda.spi.Table;

/** A catalog of any type. It owns its directory and its lease of the storage. */
record IcebergCatalog(Directory directory, Storage storage, ReadOptions options) implements Catalog {
    @Override
    public List<String> schemas() {
        return directory.schemas();
    }

    @Override
    public List<String> tables(String schema) {
        return directory.tables(schema);
    }

    @Override
    public Optional<Table> table(String schema, String name) {
        return directory.load(schema, name).map(state -> new IcebergTable(state, storage, options));
    }

    @Override
    public void close() throws IOException {
        try (storage) {
            directory.close();
        }
    }
}
