package sunda.bootstrap;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import sunda.spi.CacheStatistics;
import sunda.spi.Factory;
import sunda.spi.Plugin;
import sunda.spi.PluginContext;
import sunda.spi.PluginException;
import sunda.spi.PrivateCopy;
import sunda.spi.Property;
import sunda.spi.internal.KeptFile;

/** A started plugin, with its class loader and its factories. */
final class LoadedPlugin implements Handle {
    private record Context(Path home, Path directory, ZoneId timeZone, int planningThreads, OptionalLong cacheSize)
            implements PluginContext {
        @Override
        public long cacheBytes() {
            return cacheSize.orElseGet(PluginContext.super::cacheBytes);
        }
    }

    private static final int MAX_CACHES = 16;

    /** The plugins that have started and are not closed. */
    private static final Set<LoadedPlugin> RUNNING = ConcurrentHashMap.newKeySet();

    private final PluginClassLoader loader;
    private final Map<String, Factory> factories = new HashMap<>();
    private final Set<String> cacheNames = ConcurrentHashMap.newKeySet();
    private Plugin started;

    private LoadedPlugin(PluginClassLoader loader) {
        this.loader = loader;
    }

    /** Replies with the factories by kind, the secret properties, and those that name jars. Rust closes the handle if this fails. */
    static void load(Call call) throws Exception {
        Decoder request = call.request();
        String name = request.text();
        Context context = new Context(
                Path.of(request.text()),
                Path.of(request.text()),
                ZoneId.of(request.text()),
                request.count(),
                request.optionalNumber());
        Sweeper.start();
        LoadedPlugin loaded;
        Plugin plugin;
        try (PluginFolder folder = new PluginFolder()) {
            loaded = new LoadedPlugin(newLoader(name, context.directory(), folder, request));
            call.created(loaded);
            loaded.enter(Thread.currentThread());
            plugin = loaded.findProvider();
        }
        try {
            plugin.start(context);
        } catch (UnsatisfiedLinkError e) {
            // The host tries again only if it sees that a native library found no room.
            if (e.getCause() instanceof PluginException uncopied) {
                throw uncopied;
            }
            throw e;
        }
        loaded.started = plugin;
        RUNNING.add(loaded);
        call.reply()
                .texts(loaded.register(plugin.catalogs()))
                .texts(loaded.register(plugin.scanners()))
                .texts(loaded.register(plugin.writers()))
                .texts(loaded.register(plugin.functions()))
                .texts(loaded.register(plugin.storages()))
                .texts(loaded.propertyNames(true))
                .texts(loaded.propertyNames(false));
    }

    /** Lists the secret properties, or else those that name jars. */
    private List<String> propertyNames(boolean secret) {
        List<String> names = new ArrayList<>();
        for (Factory factory : factories.values()) {
            for (Property<?> property : factory.properties().declared()) {
                if (secret ? property.isSecret() : property.namesJars()) {
                    names.addAll(property.spellings());
                }
            }
        }
        return names;
    }

    private static PluginClassLoader newLoader(String name, Path directory, PluginFolder folder, Decoder request)
            throws Exception {
        PrivateCopy files = new PrivateCopy();
        try {
            folder.read(directory, files);
            folder.requireApiVersion(request.count(), request.count());
            for (String jdkPackage : folder.opens()) {
                JdkAccess.open(jdkPackage);
            }
            Path hadoopConfiguration = Path.of(request.text());
            List<Path> jars = new ArrayList<>(folder.jars());
            for (int fileSystems = request.count(); fileSystems > 0; fileSystems--) {
                jars.add(files.add(Path.of(request.text())));
            }
            return new PluginClassLoader(name, files, jars, hadoopConfiguration);
        } catch (Throwable failure) {
            files.close();
            throw failure;
        }
    }

    private Plugin findProvider() {
        Iterator<Plugin> providers = ServiceLoader.load(Plugin.class, loader).iterator();
        Plugin plugin = providers.hasNext() ? providers.next() : null;
        if (plugin == null || providers.hasNext()) {
            throw PluginFolder.broken("META-INF/services/sunda.spi.Plugin must name exactly one class");
        }
        return plugin;
    }

    private List<String> register(List<? extends Factory> offered) {
        List<String> names = new ArrayList<>();
        for (Factory factory : offered) {
            String name = factory.name();
            if (name == null || !name.matches("[A-Za-z0-9_-]+")) {
                throw PluginFolder.broken("a factory is named '" + name + "'; use letters, digits, - and _");
            }
            if (factories.put(name, factory) != null) {
                throw PluginFolder.broken("two factories are named '" + name + "'; rename one");
            }
            names.add(name);
        }
        return names;
    }

    static Set<LoadedPlugin> running() {
        return RUNNING;
    }

    String name() {
        return loader.getName();
    }

    /** The names become labels, so their number is bounded. A plugin that throws here has none. */
    Map<String, CacheStatistics> caches() {
        enter(Thread.currentThread());
        try {
            Map<String, CacheStatistics> caches = new HashMap<>(Map.copyOf(started.caches()));
            caches.keySet()
                    .removeIf(name ->
                            !cacheNames.contains(name) && !(cacheNames.size() < MAX_CACHES && cacheNames.add(name)));
            return caches;
        } catch (RuntimeException | LinkageError e) {
            return Map.of();
        }
    }

    /** Rust has already checked the name and the kind. */
    <T extends Factory> T factory(String name, Class<T> kind) {
        KeptFile.restoreAll();
        return kind.cast(factories.get(name));
    }

    /** Makes the thread work for this plugin. {@link Bridge} undoes it when the call ends. */
    void enter(Thread thread) {
        thread.setContextClassLoader(loader);
        CurrentPlugin.set(loader.getName());
    }

    @Override
    public LoadedPlugin plugin() {
        return this;
    }

    @Override
    public void close() throws Exception {
        RUNNING.remove(this);
        try (loader) {
            if (started != null) {
                started.stop();
            }
        }
    }
}
