package sunda.spi;

import java.util.List;
import java.util.Map;

/**
 * What a writer is to write.
 *
 * @param properties the user's properties, with the target of {@code COPY} as {@code location}; or those of a
 *     {@link WritePlan}
 * @param columns the columns of every batch
 */
public record WriteContext(Map<String, String> properties, List<Field> columns) {
    /** Shows no property, since some are secrets. */
    @Override
    public String toString() {
        return "WriteContext" + properties.keySet();
    }
}
