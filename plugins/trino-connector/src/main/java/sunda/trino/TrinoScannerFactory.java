package sunda.trino;

import sunda.spi.ScanContext;
import sunda.spi.Scanner;
import sunda.spi.ScannerFactory;

/** The factory {@code reader}: one split of a plan, or without a plan the whole of a table. */
record TrinoScannerFactory(Connectors connectors) implements ScannerFactory {
    static final String NAME = "reader";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Scanner open(ScanContext context) {
        return context.split().isPresent()
                ? new SplitScanner(
                        connectors, context.properties(), context.split().get())
                : new TableScanner(connectors, context);
    }
}
