package sunda.spi.internal;

/**
 * Loads and verifies classes on another core while their first user is still busy, which shortens the way to a first
 * result. It runs none of their code, so it cannot meet that user in a cycle of static initialisers.
 */
public class Preloader extends Thread {
    private final ClassLoader loader;
    private final String names;

    /**
     * The names have white space between them, and are in the order of need. One that ends in a dot is the package of
     * those that follow.
     */
    // No subclass overrides the setters that this calls.
    @SuppressWarnings("this-escape")
    public Preloader(ClassLoader loader, String names) {
        super(null, null, "sunda-preloader", 0, false);
        this.loader = loader;
        this.names = names;
        setDaemon(true);
        setContextClassLoader(null);
    }

    @Override
    public void run() {
        try {
            load();
        } catch (ClassNotFoundException | RuntimeException | LinkageError | VirtualMachineError e) {
            // Whoever needs the class meets the same failure, and reports it.
        }
    }

    /** Does the thread's work here, so that a test can tell that every name is right. */
    public void load() throws ClassNotFoundException {
        String prefix = "";
        for (String name : names.strip().replace('\n', ' ').split(" ")) {
            if (name.endsWith(".")) {
                prefix = name;
            } else {
                // Listing the members of a class makes the JVM verify it.
                Class.forName(prefix + name, false, loader).getDeclaredConstructors();
            }
        }
    }

    /** Waits for the thread to end, since a running thread would keep the loader in memory. */
    public void await() {
        try {
            join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
