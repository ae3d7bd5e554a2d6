package sunda.udf;

import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import sunda.spi.FunctionCode;
import sunda.spi.FunctionFactory;
import sunda.spi.FunctionKind;

/** Loads classes as functions of one kind, after which it is named. */
record JavaFunctionFactory(FunctionKind kind, JarLocator locator, Supplies supplies) implements FunctionFactory {
    @Override
    public String name() {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public FunctionCode load(Map<String, String> given) throws IOException {
        FunctionProperties properties = FunctionProperties.parse(given);
        FunctionJars jars = FunctionJars.take(properties, locator, supplies);
        try {
            return new Definition(kind, properties, jars, supplies);
        } catch (Throwable e) {
            jars.close();
            throw e;
        }
    }
}
