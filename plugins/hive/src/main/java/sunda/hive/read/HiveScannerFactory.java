package sunda.hive.read;

import sunda.spi.ErrorKind;
import sunda.spi.PluginContext;
import sunda.spi.PluginException;
import sunda.spi.ScanContext;
import sunda.spi.Scanner;
import sunda.spi.ScannerFactory;

/** {@code hive:reader}: reads a split of a {@link SplitMaker}. The plugin closes it when it stops. */
public final class HiveScannerFactory implements ScannerFactory, AutoCloseable {
    public static final String NAME = "reader";

    public HiveScannerFactory(PluginContext context) {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Scanner open(ScanContext context) {
        throw new PluginException(ErrorKind.UNSUPPORTED, "Hive files cannot be read yet");
    }

    @Override
    public void close() {}
}
