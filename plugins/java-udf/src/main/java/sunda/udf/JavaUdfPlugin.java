package sunda.udf;

import java.io.IOException;
import java.util.List;
import sunda.spi.FunctionFactory;
import sunda.spi.FunctionKind;
import sunda.spi.Plugin;
import sunda.spi.PluginContext;
import sunda.spi.internal.Preloader;
import sunda.udf.load.JarLocator;
import sunda.udf.load.ProvidedLibraries;

/** Runs users' Java functions over Arrow batches. */
public final class JavaUdfPlugin implements Plugin {
    /** A function's first call needs these once its jars have been read. */
    static final String FIRST_CLASSES = """
            org.objectweb.asm. ClassReader Type
            sunda.udf.load. ClassHierarchy ClassOutline FunctionLoader GlobalUses MissingClasses FunctionSource
            FunctionClass
            org.objectweb.asm. ClassWriter SymbolTable MethodWriter Frame Label ByteVector
            sunda.udf.bind. Signature Overload
            sunda.udf.values. JavaType ArgumentFit JavaForm SqlTypes ResultTypes Optionals
            sunda.udf.codegen. Primitive CallEmitter ArgumentColumns GeneratedClass QuickMethod
            sunda.udf.scalar. BoundScalar RowLoopGenerator RowLoop ScalarInstance
            sunda.udf.load. StatelessClasses StaticMembers ClassUses Receiver
            """;

    private final Preloader preloader = new Preloader(JavaUdfPlugin.class.getClassLoader(), FIRST_CLASSES);
    private ProvidedLibraries libraries;
    private List<FunctionFactory> factories = List.of();

    @Override
    public void start(PluginContext context) throws IOException {
        preloader.start();
        libraries = new ProvidedLibraries(context.directory(), context.timeZone());
        JarLocator locator = new JarLocator(context.home());
        factories = List.of(
                new JavaFunctionFactory(FunctionKind.SCALAR, locator, libraries),
                new JavaFunctionFactory(FunctionKind.AGGREGATE, locator, libraries),
                new JavaFunctionFactory(FunctionKind.TABLE, locator, libraries));
    }

    @Override
    public List<FunctionFactory> functions() {
        return factories;
    }

    @Override
    public void stop() throws IOException {
        preloader.await();
        if (libraries != null) {
            libraries.close();
        }
    }
}
