package sunda.udf;

import java.io.IOException;
import java.util.Map;
import sunda.spi.FunctionCode;
import sunda.spi.FunctionFactory;

/** Loads classes that make many rows of one. */
final class TableFactory implements FunctionFactory {
    private final JarLocator locator;
    private final ContractLoader contract;

    TableFactory(JarLocator locator, ContractLoader contract) {
        this.locator = locator;
        this.contract = contract;
    }

    @Override
    public String name() {
        return "table";
    }

    @Override
    public FunctionCode load(Map<String, String> properties) throws IOException {
        FunctionSource source = FunctionSource.open(FunctionProperties.parse(properties), locator, contract);
        try {
            return new TableCode(source);
        } catch (RuntimeException | Error e) {
            source.close();
            throw e;
        }
    }
}
