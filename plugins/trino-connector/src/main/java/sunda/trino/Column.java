package sunda.trino;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.type.Type;
import sunda.spi.Field;

/** A table's column, as its connector knows it. Public for Jackson. */
public record Column(
        @JsonProperty("name") String name,
        @JsonProperty("type") Type type,
        @JsonProperty("handle") ColumnHandle handle) {
    Field field() {
        return new Field(name, ColumnTypes.of(type));
    }
}
