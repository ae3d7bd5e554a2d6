package sunda.paimon;

import java.util.List;
import sunda.spi.CatalogFactory;
import sunda.spi.Plugin;
import sunda.spi.ScannerFactory;

/** Reads Apache Paimon's tables through Paimon's own library. */
public final class PaimonPlugin implements Plugin {
    /** For {@link java.util.ServiceLoader}. */
    public PaimonPlugin() {}

    @Override
    public List<CatalogFactory> catalogs() {
        return List.of(new PaimonCatalogFactory());
    }

    @Override
    public List<ScannerFactory> scanners() {
        return List.of(new PaimonScannerFactory());
    }
}
