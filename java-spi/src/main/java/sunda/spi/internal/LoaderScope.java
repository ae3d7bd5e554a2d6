package sunda.spi.internal;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * The time for which a class loader is needed. Scopes nest, with a plugin's outermost, and retiring one retires those
 * inside it. The bootstrap then removes what would keep their loaders in memory. A scope holds no loader strongly.
 * Thread-safe.
 */
public final class LoaderScope {
    private static final Set<Tracked> TRACKED = ConcurrentHashMap.newKeySet();
    private static final Set<Tracked> PLUGINS = ConcurrentHashMap.newKeySet();
    private static final ReferenceQueue<ClassLoader> COLLECTED = new ReferenceQueue<>();
    private static final AtomicBoolean SWEEP_DUE = new AtomicBoolean();
    private static volatile Thread sweeper;

    static {
        // Linking a call allocates, so it must not be left to the first retirement.
        LockSupport.unpark(null);
    }

    /** A loader that code other than its maker may retire. */
    public interface Retirable {
        void retire();
    }

    /** A loader that has not been collected, or was only just. */
    public static final class Tracked extends WeakReference<ClassLoader> {
        private final LoaderScope scope;

        private Tracked(ClassLoader loader, LoaderScope scope) {
            super(loader, COLLECTED);
            this.scope = scope;
        }

        public LoaderScope scope() {
            return scope;
        }
    }

    private final LoaderScope outer;
    private final String plugin;
    private final Path pluginFolder;
    private LibraryCopies libraries;
    private volatile boolean retired;

    private LoaderScope(LoaderScope outer, String plugin, Path pluginFolder) {
        this.outer = outer;
        this.plugin = plugin;
        this.pluginFolder = pluginFolder;
    }

    /** Tracks a plugin's loader, which has the plugin's name. {@code folder} has its native libraries. */
    public static LoaderScope ofPlugin(ClassLoader loader, Path folder) {
        LoaderScope scope = new LoaderScope(null, loader.getName(), folder);
        PLUGINS.add(scope.add(loader));
        return scope;
    }

    /** A new scope inside that of the plugin which has this class. Without a host, it stands alone. */
    public static LoaderScope inPluginOf(Class<?> type) {
        for (Tracked tracked : PLUGINS) {
            if (tracked.refersTo(type.getClassLoader())) {
                return tracked.scope.inner();
            }
        }
        return new LoaderScope(null, "", null);
    }

    public LoaderScope inner() {
        return new LoaderScope(this, plugin, pluginFolder);
    }

    /** Makes this the scope of a loader, which should have no other and share it with none. */
    public LoaderScope track(ClassLoader loader) {
        add(loader);
        return this;
    }

    private Tracked add(ClassLoader loader) {
        forgetCollected();
        Tracked tracked = new Tracked(loader, this);
        TRACKED.add(tracked);
        return tracked;
    }

    /** Allocates nothing and does not wait. */
    public void retire() {
        retired = true;
        SWEEP_DUE.set(true);
        LockSupport.unpark(sweeper);
    }

    public boolean isRetired() {
        return retired || outer != null && outer.isRetired();
    }

    public String plugin() {
        return plugin;
    }

    /** For {@code ClassLoader.findLibrary}: the path of this scope's own copy, or null. */
    public synchronized String findLibrary(String name) {
        if (libraries == null) {
            libraries = new LibraryCopies();
        }
        return libraries.find(name, pluginFolder);
    }

    /** A library that is loaded does not need its file. */
    public synchronized void deleteLibraries() {
        if (libraries != null) {
            libraries.delete();
        }
    }

    public static List<Tracked> tracked() {
        forgetCollected();
        return List.copyOf(TRACKED);
    }

    private static void forgetCollected() {
        while (COLLECTED.poll() instanceof Tracked gone) {
            TRACKED.remove(gone);
            PLUGINS.remove(gone);
            gone.scope.deleteLibraries();
        }
    }

    /** For the one thread that sweeps: waits until a scope has been retired since this last returned. */
    public static void awaitRetirement() {
        sweeper = Thread.currentThread();
        while (!SWEEP_DUE.get()) {
            Thread.interrupted();
            LockSupport.park();
        }
        SWEEP_DUE.set(false);
    }
}
