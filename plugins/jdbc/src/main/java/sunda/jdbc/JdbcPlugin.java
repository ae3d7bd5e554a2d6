package sunda.jdbc;

import java.util.List;
import sunda.spi.CatalogFactory;
import sunda.spi.Plugin;
import sunda.spi.PluginContext;
import sunda.spi.ScannerFactory;
import sunda.spi.WriterFactory;

/** Reads and writes any database that has a JDBC driver. */
public final class JdbcPlugin implements Plugin {
    private DriverJars driverJars;
    private ConnectionPools pools;

    /** For {@link java.util.ServiceLoader}. */
    public JdbcPlugin() {}

    @Override
    public void start(PluginContext context) {
        driverJars = new DriverJars(context.home().resolve("plugins").resolve("jdbc_drivers"));
        pools = new ConnectionPools(driverJars);
    }

    @Override
    public List<CatalogFactory> catalogs() {
        return List.of(new JdbcCatalogFactory(pools));
    }

    @Override
    public List<ScannerFactory> scanners() {
        return List.of(new JdbcScannerFactory(pools), new ConnectionTester(pools));
    }

    @Override
    public List<WriterFactory> writers() {
        return List.of(new JdbcWriterFactory(pools));
    }

    @Override
    public void stop() {
        pools.close();
        driverJars.close();
    }
}
