package probe;

import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import sunda.spi.BatchWriter;
import sunda.spi.Field;
import sunda.spi.ScanContext;
import sunda.spi.Scanner;
import sunda.spi.ScannerFactory;
import sunda.spi.Type;

/** One row, which answers the question {@code ask} about {@code name} from inside the plugin. */
record FactScanner(String ask, String name) implements Scanner {
    record Factory(String name) implements ScannerFactory {
        @Override
        public Scanner open(ScanContext context) {
            return new FactScanner(
                    context.properties().get("ask"), context.properties().get("name"));
        }
    }

    @Override
    public List<Field> columns() {
        return List.of(new Field("fact", Type.STRING));
    }

    @Override
    public boolean next(BatchWriter batch) throws Exception {
        batch.column(0).appendString(String.valueOf(answer()));
        batch.endRow();
        return false;
    }

    private Object answer() throws Exception {
        ClassLoader own = getClass().getClassLoader();
        return switch (ask) {
            case "echo" -> name;
            case "sees" -> sees(own);
            case "resources" ->
                (own.getResource(name) != null) + " "
                        + Collections.list(own.getResources(name)).size();
            case "evaluate" ->
                own.loadClass(name)
                        .getMethod("evaluate")
                        .invoke(own.loadClass(name).getConstructor().newInstance());
            case "context-loader" -> Thread.currentThread().getContextClassLoader() == own;
            case "opened" -> Object.class.getModule().isOpen(name, getClass().getModule());
            case "property" -> System.getProperty(name);
            case "threads" -> ManagementFactory.getThreadMXBean().getThreadCount();
            case "heap" -> heapAfterCollection();
            case "native" -> Answer.from(name);
            case "listed" -> GatedPlan.LISTED.getAndSet(0);
            case "open-gate" -> GatedPlan.GATE.complete(null);
            case "at-gate" -> GatedPlan.GATE.getNumberOfDependents();
            case "log" -> log();
            case "hadoop-schemes" -> hadoopSchemes();
            default -> throw new IllegalArgumentException(ask);
        };
    }

    private boolean sees(ClassLoader loader) {
        try {
            return loader.loadClass(name) != null;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    private static long heapAfterCollection() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private String log() throws InterruptedException {
        Logger.getLogger("acme").log(Level.WARNING, name, new IllegalStateException("logged failure"));
        System.out.close();
        System.out.println("printed " + name.length());
        Thread own = new Thread(() -> System.err.println("from its own thread"));
        own.start();
        own.join();
        return "logged";
    }

    /** As libhdfs would on a thread that serves a plugin, whose context loader sees no Hadoop. */
    private static String hadoopSchemes() throws Exception {
        ClassLoader system = ClassLoader.getSystemClassLoader();
        Class<?> fileSystem = system.loadClass("org.apache.hadoop.fs.FileSystem");
        Class<?> configuration = system.loadClass("org.apache.hadoop.conf.Configuration");
        Object found = fileSystem
                .getMethod("getFileSystemClass", String.class, configuration)
                .invoke(null, "hdfs", null);
        return ((Class<?>) found).getSimpleName();
    }
}
