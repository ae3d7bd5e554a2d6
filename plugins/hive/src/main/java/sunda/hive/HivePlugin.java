package sunda.hive;

import java.util.List;
import java.util.Map;
import sunda.hive.plan.Planner;
import sunda.hive.read.HiveScannerFactory;
import sunda.spi.CacheStatistics;
import sunda.spi.CatalogFactory;
import sunda.spi.Plugin;
import sunda.spi.PluginContext;
import sunda.spi.ScannerFactory;

/** Reads Hive tables, of a metastore or of a folder. */
public final class HivePlugin implements Plugin {
    private Planner planner;
    private HiveScannerFactory scanners;

    @Override
    public void start(PluginContext context) {
        planner = new Planner(context.planningThreads(), context.cacheBytes());
        scanners = new HiveScannerFactory(context);
    }

    @Override
    public List<CatalogFactory> catalogs() {
        return List.of(new HiveCatalogFactory(planner));
    }

    @Override
    public List<ScannerFactory> scanners() {
        return List.of(scanners);
    }

    @Override
    public Map<String, CacheStatistics> caches() {
        return planner.caches();
    }

    @Override
    public void stop() {
        HiveScannerFactory factory = scanners;
        if (planner != null) {
            try (factory) {
                planner.close();
            }
        }
    }
}
