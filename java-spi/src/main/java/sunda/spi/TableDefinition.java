package sunda.spi;

import java.util.List;
import java.util.Map;

/**
 * A {@code CREATE EXTERNAL TABLE} statement.
 *
 * @param options the options, with {@code LOCATION} as {@code location}
 * @param columns the declared columns; empty when the source is to give them
 */
public record TableDefinition(Map<String, String> options, List<Field> columns) {
    /** Shows no option, since some are secrets. */
    @Override
    public String toString() {
        return "TableDefinition" + options.keySet();
    }
}
