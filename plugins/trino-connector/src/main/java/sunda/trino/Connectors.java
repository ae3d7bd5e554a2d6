package sunda.trino;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import sunda.spi.PluginContext;

/** The running connectors. As in Trino, those of one folder share its classes. Many threads may use it at once. */
final class Connectors {
    private record Key(Path folder, String connector, Map<String, String> config) {}

    private final PluginContext context;
    private final Shared<Path, ConnectorCode> code = new Shared<>();
    private final Shared<Key, RunningConnector> running = new Shared<>();
    private final Lingering idle = new Lingering(Duration.ofSeconds(60));

    Connectors(PluginContext context) {
        this.context = context;
    }

    Shared.Lease<RunningConnector> acquire(Settings settings) throws Exception {
        Path folder = ConnectorFolder.find(context.home().resolve(settings.pluginDir()), settings.connector());
        return running.acquire(new Key(folder, settings.connector(), settings.config()), () -> start(folder, settings));
    }

    /** A worker has no catalog to keep a connector running from one split to the next. */
    Shared.Lease<RunningConnector> acquireForSplit(Settings settings) throws Exception {
        Shared.Lease<RunningConnector> lease = acquire(settings);
        return new Shared.Lease<>(lease.value(), lease.value().hasCatalog ? lease : () -> idle.keep(lease));
    }

    Shared.Lease<RunningConnector> acquireForCatalog(Settings settings) throws Exception {
        Shared.Lease<RunningConnector> lease = acquire(settings);
        lease.value().hasCatalog = true;
        return lease;
    }

    void stop() throws IOException {
        idle.close();
    }

    private RunningConnector start(Path folder, Settings settings) throws Exception {
        Shared.Lease<ConnectorCode> lease =
                code.acquire(folder, () -> ConnectorCode.load(ConnectorFolder.read(folder)));
        try {
            return new RunningConnector(lease, settings, context.timeZone());
        } catch (Throwable failure) {
            Closing.after(failure, lease);
            throw failure;
        }
    }
}
