package sunda.iceberg;

import java.util.List;
import sunda.spi.CatalogFactory;
import sunda.spi.Plugin;
import sunda.spi.ScannerFactory;

/** Reads Apache Iceberg tables. */
public final class IcebergPlugin implements Plugin {
    /** For {@link java.util.ServiceLoader}. */
    public IcebergPlugin() {}

    @Override
    public List<CatalogFactory> catalogs() {
        return List.of(new IcebergCatalogFactory());
    }

    @Override
    public List<ScannerFactory> scanners() {
        return List.of(new DataScannerFactory(), new SystemScannerFactory());
    }
}
