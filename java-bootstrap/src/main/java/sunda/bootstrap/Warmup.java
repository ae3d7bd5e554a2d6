package sunda.bootstrap;

import sunda.spi.internal.Preloader;

/** Readies on another core what the calls after the first will need. */
final class Warmup implements Runnable {
    static final String CLASSES = """
            sunda.bootstrap. LoadedPlugin PluginClassLoader Sweeper PluginFolder
            sunda.spi. PrivateCopy LoaderScope Plugin ScopedLoader Property PropertySet Settings Type Field
            FunctionCall RowFailures
            sunda.spi.internal. TrackedScope KeptFile Scratch Tenant NativeBatchReader NativeColumnReader
            NativeBatchWriter NativeColumnWriter BatchAccess Layout BoxedValues
            sunda.bootstrap. FunctionCalls ResourceHandle ScalarHandle HostAllocator
            """;

    private Warmup() {}

    static void start() {
        Thread thread = new Thread(null, new Warmup(), "sunda-warmup", 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        thread.start();
    }

    @Override
    public void run() {
        AllocationMeter.read();
        new Preloader(Warmup.class.getClassLoader(), CLASSES).run();
    }
}
