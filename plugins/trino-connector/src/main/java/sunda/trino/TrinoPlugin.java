package sunda.trino;

import java.io.IOException;
import java.util.List;
import sunda.spi.CatalogFactory;
import sunda.spi.Plugin;
import sunda.spi.PluginContext;
import sunda.spi.ScannerFactory;

/** Runs Trino's connectors, unmodified. */
public final class TrinoPlugin implements Plugin {
    private Connectors connectors;

    @Override
    public void start(PluginContext context) {
        // Trino sizes objects with JOL, which would first try to attach an agent and a debugger to the host's process.
        for (String way : List.of("Install", "Dynamic", "HotspotSA")) {
            System.getProperties().putIfAbsent("jol.skip" + way + "Attach", "true");
        }
        connectors = new Connectors(context);
    }

    @Override
    public List<CatalogFactory> catalogs() {
        return List.of(new TrinoCatalogFactory(connectors));
    }

    @Override
    public List<ScannerFactory> scanners() {
        return List.of(new TrinoScannerFactory(connectors));
    }

    @Override
    public void stop() throws IOException {
        connectors.stop();
    }
}
