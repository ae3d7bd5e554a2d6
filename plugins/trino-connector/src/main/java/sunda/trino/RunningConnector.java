package sunda.trino;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorFactory;
import io.trino.spi.session.PropertyMetadata;
import java.io.Closeable;
import java.io.IOException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import sunda.spi.ErrorKind;

/** A connector that was started with one set of properties. Many threads may use it at once. */
final class RunningConnector implements Closeable {
    /** Whether a catalog has used it, whose closing should then stop it at once. */
    volatile boolean hasCatalog;

    /** Numbers the catalogs, since connectors register MBeans under their catalog's name. */
    private static final AtomicLong STARTED = new AtomicLong();

    private final Shared.Lease<ConnectorCode> code;
    private final ZoneId zone;
    private final String catalog;
    private final Calls calls;
    private final Connector connector;
    private final Map<String, PropertyMetadata<?>> sessionProperties = new HashMap<>();

    /** Owns {@code code} once it has returned. */
    RunningConnector(Shared.Lease<ConnectorCode> code, Settings settings, ZoneId zone) {
        this.code = code;
        this.zone = zone;
        catalog = settings.connector() + "_" + STARTED.incrementAndGet();
        calls = new Calls(settings.connector(), code.value().loader(), ConfigSecrets.of(settings.config()));
        connector = calls.get(() -> LoggingGuard.around(calls.secrets(), () -> create(settings)));
        try {
            calls.run(() ->
                    connector.getSessionProperties().forEach(each -> sessionProperties.put(each.getName(), each)));
        } catch (Throwable failure) {
            Closing.after(failure, this::shutDown);
            throw failure;
        }
    }

    private Connector create(Settings settings) throws IOException {
        ConnectorFactory factory = code.value().factory(settings.connector());
        try {
            return factory.create(catalog, settings.config(), new HostContext(catalog, code.value()));
        } catch (RuntimeException e) {
            throw calls.failure(
                    ErrorKind.INVALID_INPUT,
                    ConfigNames.advice(e, code.value()).orElse("did not start; check its properties"),
                    e);
        }
    }

    Calls calls() {
        return calls;
    }

    /** Use it only within {@link #calls}. */
    Connector connector() {
        return connector;
    }

    ObjectMapper json() {
        return code.value().json();
    }

    HostSession newSession() {
        return session(HostSession.Query.begin(zone));
    }

    HostSession session(HostSession.Query query) {
        return new HostSession(query, sessionProperties);
    }

    @Override
    public void close() throws IOException {
        Closing.inReverse(code, this::shutDown);
    }

    private void shutDown() {
        try {
            calls.run(connector::shutdown);
        } finally {
            MBeans.unregister(calls.loader(), name -> name.getKeyPropertyList().containsValue(catalog));
        }
    }
}
