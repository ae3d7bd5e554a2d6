package sunda.bootstrap;

/** Which plugin a thread works for, to name it in the log. */
final class CurrentPlugin {
    /** Inherited by a plugin's own threads. It holds only a name, so it keeps no class loader alive. */
    private static final ThreadLocal<String> NAME = new InheritableThreadLocal<>();

    private CurrentPlugin() {}

    static String ofThread() {
        return NAME.get();
    }

    static void set(String name) {
        NAME.set(name);
    }

    static void restore(String name) {
        try {
            NAME.set(name);
        } catch (OutOfMemoryError full) {
            // Only a thread's first use allocates, and then there is no name to take back.
        }
    }

    /** The plugin behind what the thread is doing, or null. The JDK's shared pools inherit no name. */
    static String find() {
        String name = NAME.get();
        if (name != null) {
            return name;
        }
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.map(frame -> frame.getDeclaringClass().getClassLoader())
                        .filter(PluginClassLoader.class::isInstance)
                        .map(ClassLoader::getName)
                        .findFirst()
                        .orElse(null));
    }
}
