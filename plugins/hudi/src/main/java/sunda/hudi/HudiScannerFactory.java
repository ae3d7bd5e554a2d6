package sunda.hudi;

import java.time.ZoneId;
import sunda.spi.ScanContext;
import sunda.spi.Scanner;
import sunda.spi.ScannerFactory;

/** Reads a split, or without one the whole table at {@code location}. */
record HudiScannerFactory(ZoneId zone) implements ScannerFactory {
    static final String NAME = "reader";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Scanner open(ScanContext context) {
        Settings settings = Settings.ofTable(context.properties(), zone);
        if (context.split().isPresent()) {
            return new SplitScanner(
                    context.properties(), settings, Split.decode(context.split().get()));
        }
        settings.location();
        return new TableScanner(context, settings);
    }
}
