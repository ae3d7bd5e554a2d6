package sunda.hudi;

import java.time.ZoneId;
import java.util.List;
import sunda.spi.CatalogFactory;
import sunda.spi.Plugin;
import sunda.spi.PluginContext;
import sunda.spi.ScannerFactory;

/** Reads Apache Hudi tables, by path or from a Hive metastore. */
public final class HudiPlugin implements Plugin {
    private ZoneId zone;

    /** For {@link java.util.ServiceLoader}. */
    public HudiPlugin() {}

    @Override
    public void start(PluginContext context) {
        zone = context.timeZone();
    }

    @Override
    public List<CatalogFactory> catalogs() {
        return List.of(new HudiCatalogFactory(zone));
    }

    @Override
    public List<ScannerFactory> scanners() {
        return List.of(new HudiScannerFactory(zone));
    }
}
