package sunda.trino.probe;

import io.trino.spi.Plugin;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A Trino plugin for what the real ones of the tests never do. It is loaded from a jar, as they are. */
public final class ProbePlugin implements Plugin, ConnectorFactory {
    @Override
    public Iterable<ConnectorFactory> getConnectorFactories() {
        return List.of(this);
    }

    @Override
    public String getName() {
        return "probe";
    }

    @Override
    public Connector create(String catalog, Map<String, String> config, ConnectorContext context) {
        if (config.containsKey("take-over-logging")) {
            try {
                Class.forName("io.airlift.log.Logging").getMethod("initialize").invoke(null);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
        if (config.containsKey("refuse")) {
            throw new IllegalStateException("refused", new IOException("with " + config));
        }
        return new ProbeConnector(context.getTypeManager());
    }
}
