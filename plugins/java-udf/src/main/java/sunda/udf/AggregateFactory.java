package sunda.udf;

import java.io.IOException;
import java.util.Map;
import sunda.spi.FunctionCode;
import sunda.spi.FunctionFactory;

/** Loads classes that follow an {@link AggregateContract}. */
final class AggregateFactory implements FunctionFactory {
    private final JarLocator locator;
    private final ContractLoader contract;

    AggregateFactory(JarLocator locator, ContractLoader contract) {
        this.locator = locator;
        this.contract = contract;
    }

    @Override
    public String name() {
        return "aggregate";
    }

    @Override
    public FunctionCode load(Map<String, String> properties) throws IOException {
        return new AggregateCode(FunctionSource.open(FunctionProperties.parse(properties), locator, contract));
    }
}
