package sunda.trino;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import java.util.List;

/**
 * What all splits of a plan share. It travels as JSON among the scanner's properties, since a handle may hold a secret. Public for Jackson.
 */
public record Scan(
        @JsonProperty("query") HostSession.Query query,
        @JsonProperty("transaction") ConnectorTransactionHandle transaction,
        @JsonProperty("table") ConnectorTableHandle table,
        @JsonProperty("columns") List<Column> columns) {
    static final String PROPERTY = "scan";
}
