package sunda.iceberg;

import sunda.hadoop.Storage;
import sunda.spi.ScanContext;
import sunda.spi.Scanner;
import sunda.spi.ScannerFactory;

/** {@code iceberg:reader}: reads a split, or the whole table that {@code location} names. */
final class DataScannerFactory implements ScannerFactory {
    static final String NAME = "reader";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Scanner open(ScanContext context) {
        if (context.split().isPresent()) {
            DataSplit split = Splits.decode(context.split().get(), DataSplit.class);
            return new SplitScanner(split, Storage.open(context.properties()));
        }
        Settings settings = new Settings(context.properties()).only("a reader", Key.LOCATION, Key.ALLOW_MOVED_PATHS);
        return new TableScanner(settings, context.columns(), Storage.open(context.properties()));
    }
}
