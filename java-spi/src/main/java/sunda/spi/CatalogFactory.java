package sunda.spi;

import java.util.Map;
import java.util.Optional;

/** Opens catalogs, and tables that stand outside any. */
public interface CatalogFactory extends Factory {
    /** Serves {@code CREATE CATALOG}. The {@code type} property, which names the plugin, is left out. */
    Catalog open(Map<String, String> properties) throws Exception;

    /**
     * Serves {@code CREATE EXTERNAL TABLE}, once for each statement that reads the table.
     *
     * @return empty to have the host read through the plugin's scanner instead, with the options as its properties
     */
    default Optional<Table> openTable(TableDefinition definition) throws Exception {
        return Optional.empty();
    }
}
