package sunda.udf;

import java.io.IOException;
import java.util.List;
import sunda.spi.FunctionFactory;
import sunda.spi.FunctionKind;
import sunda.spi.Plugin;
import sunda.spi.PluginContext;

/** Runs users' Java functions over Arrow batches. */
public final class JavaUdfPlugin implements Plugin {
    private final AsmPreloader preloader = new AsmPreloader();
    private Supplies supplies;
    private List<FunctionFactory> factories = List.of();

    @Override
    public void start(PluginContext context) throws IOException {
        preloader.start();
        supplies = new Supplies(context.directory(), context.timeZone());
        JarLocator locator = new JarLocator(context.home());
        factories = List.of(
                new JavaFunctionFactory(FunctionKind.SCALAR, locator, supplies),
                new JavaFunctionFactory(FunctionKind.AGGREGATE, locator, supplies),
                new JavaFunctionFactory(FunctionKind.TABLE, locator, supplies));
    }

    @Override
    public List<FunctionFactory> functions() {
        return factories;
    }

    @Override
    public void stop() throws IOException {
        preloader.await();
        if (supplies != null) {
            supplies.close();
        }
    }
}
