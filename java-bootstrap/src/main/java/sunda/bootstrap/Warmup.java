package sunda.bootstrap;

import sunda.spi.internal.Preloader;

/** Readies on another core what the calls after the first will need. */
final class Warmup extends Preloader {
    private static final String CLASSES = """
            sunda.bootstrap. LoadedPlugin PluginClassLoader Sweeper PluginFolder
            sunda.spi. PrivateCopy LoaderScope Plugin ScopedLoader Property PropertySet Settings Type Field
            FunctionCall RowFailures
            sunda.spi.internal. TrackedScope KeptFile Scratch Tenant NativeBatchReader NativeColumnReader
            NativeBatchWriter NativeColumnWriter BatchAccess Layout BoxedValues
            sunda.bootstrap. FunctionCalls ResourceHandle ScalarHandle HostAllocator
            """;

    Warmup() {
        super(Warmup.class.getClassLoader(), CLASSES);
    }

    @Override
    public void run() {
        AllocationMeter.read();
        super.run();
    }
}
