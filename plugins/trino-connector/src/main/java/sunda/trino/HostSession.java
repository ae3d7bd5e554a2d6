package sunda.trino;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.security.ConnectorIdentity;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.TimeZoneKey;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** One query, as a connector sees it. Session properties have their defaults, which come from the catalog's. */
record HostSession(Query query, Map<String, PropertyMetadata<?>> properties) implements ConnectorSession {
    /** What is the same in every process that works for the query. */
    public record Query(
            @JsonProperty("id") String id,
            @JsonProperty("start") Instant start,
            @JsonProperty("zone") String zone) {
        static Query begin(ZoneId zone) {
            return new Query(UUID.randomUUID().toString().replace('-', '_'), Instant.now(), zone.getId());
        }
    }

    @Override
    public String getQueryId() {
        return query.id();
    }

    @Override
    public Optional<String> getSource() {
        return Optional.of("sunda");
    }

    @Override
    public ConnectorIdentity getIdentity() {
        return ConnectorIdentity.ofUser("sunda");
    }

    @Override
    public TimeZoneKey getTimeZoneKey() {
        return TimeZoneKey.getTimeZoneKey(query.zone());
    }

    @Override
    public Locale getLocale() {
        return Locale.ENGLISH;
    }

    @Override
    public Optional<String> getTraceToken() {
        return Optional.empty();
    }

    @Override
    public Instant getStart() {
        return query.start();
    }

    @Override
    public <T> T getProperty(String name, Class<T> type) {
        PropertyMetadata<?> property = properties.get(name);
        if (property == null) {
            throw new TrinoException(StandardErrorCode.INVALID_SESSION_PROPERTY, "unknown session property " + name);
        }
        return type.cast(property.getDefaultValue());
    }

    /** Shows no property, since some are secrets. */
    @Override
    public String toString() {
        return query.id();
    }
}
