package sunda.hive.read;

import java.time.ZoneId;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import sunda.spi.ErrorKind;
import sunda.spi.PluginContext;
import sunda.spi.PluginException;
import sunda.spi.ScanContext;
import sunda.spi.Scanner;
import sunda.spi.ScannerFactory;

/** {@code hive:reader}: reads a split of a {@link SplitMaker}. The plugin closes it when it stops. */
public final class HiveScannerFactory implements ScannerFactory, AutoCloseable {
    public static final String NAME = "reader";

    /** They announce every file. Held here, since a logger that is collected forgets its level. */
    private static final List<Logger> TALKATIVE = Stream.of(
                    "org.apache.orc",
                    "org.apache.parquet",
                    "org.apache.hadoop.hive",
                    "org.apache.hadoop.io.compress",
                    "org.apache.hadoop.conf.Configuration.deprecation")
            .map(Logger::getLogger)
            .toList();

    static {
        TALKATIVE.forEach(logger -> logger.setLevel(Level.WARNING));
    }

    private final PreparedCache cache = new PreparedCache();
    private final ZoneId zone;

    public HiveScannerFactory(PluginContext context) {
        zone = context.timeZone();
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Scanner open(ScanContext context) {
        Split split = Split.decode(
                context.split()
                        .orElseThrow(
                                () -> new PluginException(
                                        ErrorKind.INVALID_INPUT,
                                        "hive:reader reads only planned splits; use CREATE EXTERNAL TABLE ... STORED AS hive, or a catalog")));
        PreparedCache.Entry entry = cache.acquire(
                new PreparedCache.Key(context.properties(), split.shape(), context.columns()),
                () -> new Prepared(context.properties(), split.decodedShape(), context.columns(), zone));
        return new HiveScanner(entry.prepared, split, () -> cache.release(entry));
    }

    @Override
    public void close() {
        cache.close();
    }
}
