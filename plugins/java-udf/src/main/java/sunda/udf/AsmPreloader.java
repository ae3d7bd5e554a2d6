package sunda.udf;

/**
 * Loads ASM's writer while the first function's jars are being read. Parsing and verifying those few large classes is the
 * slowest step of the first binding, and depends on nothing.
 */
final class AsmPreloader extends Thread {
    /** In the order in which a generator needs them. */
    private static final String[] CLASSES = {"Type", "ClassWriter", "SymbolTable", "MethodWriter", "Frame", "Label"};

    AsmPreloader() {
        super("sunda-udf-preloader");
        setDaemon(true);
    }

    @Override
    public void run() {
        try {
            for (String name : CLASSES) {
                Class.forName("org.objectweb.asm." + name);
            }
        } catch (ClassNotFoundException | RuntimeException | LinkageError | VirtualMachineError e) {
            // The binding that needs the class meets the failure too, and has a user to tell.
        }
    }

    /** A running thread would keep the plugin's loader in use. */
    void await() {
        try {
            join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
