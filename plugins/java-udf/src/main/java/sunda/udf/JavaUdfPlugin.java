package sunda.udf;

import java.io.IOException;
import java.util.List;
import sunda.spi.FunctionFactory;
import sunda.spi.Plugin;
import sunda.spi.PluginContext;

/** Runs users' Java functions over Arrow batches. */
public final class JavaUdfPlugin implements Plugin {
    private ContractLoader contract;
    private List<FunctionFactory> factories = List.of();

    @Override
    public void start(PluginContext context) throws IOException {
        contract = ContractLoader.open(context.directory().resolve("contract"));
        JarLocator locator = new JarLocator(context.home());
        factories = List.of(
                new ScalarFactory(locator, contract),
                new AggregateFactory(locator, contract),
                new TableFactory(locator, contract));
    }

    @Override
    public List<FunctionFactory> functions() {
        return factories;
    }

    @Override
    public void stop() throws IOException {
        if (contract != null) {
            contract.close();
        }
    }
}
