package sunda.bench.jdbc;

import java.sql.SQLException;
import java.util.List;
import sunda.spi.Plugin;
import sunda.spi.PluginContext;
import sunda.spi.ScannerFactory;

/**
 * Other ways to read a result in Java. They are a plugin so that they run in Sunda's JVM, with its options. Their rows
 * never leave Java, so any error favours the baseline.
 */
public final class BaselinePlugin implements Plugin {
    private BaselineFactory factory;

    /** The name that it is deployed under chooses the technique. */
    @Override
    public void start(PluginContext context) {
        // Arrow Java's documented way to go faster: no bounds checks.
        System.setProperty("arrow.enable_unsafe_memory_access", "true");
        factory = new BaselineFactory(context.directory().endsWith("bare-loop") ? BareLoop::read : ArrowAdapter::read);
    }

    @Override
    public List<ScannerFactory> scanners() {
        return List.of(factory);
    }

    @Override
    public void stop() throws SQLException {
        factory.disconnect();
    }
}
