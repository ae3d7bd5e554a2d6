package sunda.hadoop;

import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import sunda.spi.PluginException;

/**
 * A cheap, counted lease on a catalog's file systems and login. Leases with equal settings share them, and the last one
 * closes them. Thread-safe.
 */
public final class Storage implements AutoCloseable {
    /** The storage properties that users write most, for spelling suggestions. */
    public static final List<String> COMMON_KEYS =
            List.of("s3.endpoint", "s3.region", "s3.access_key", "s3.secret_key", "use_path_style", SiteFile.RESOURCES);

    /** It announces every codec that it makes. Held here, since a logger that is collected forgets its level. */
    private static final Logger CODEC_POOL = Logger.getLogger("org.apache.hadoop.io.compress.CodecPool");

    static {
        CODEC_POOL.setLevel(Level.WARNING);
    }

    private final SortedMap<String, String> properties;

    /** One for each version of the configuration files, since work that began under an older one may still run. */
    private final Map<String, Tenant> held = new HashMap<>();

    private volatile Tenant latest;
    private boolean closed;

    private Storage(SortedMap<String, String> properties) {
        this.properties = Collections.unmodifiableSortedMap(properties);
        refresh();
    }

    /** Whether this is a storage property, which a plugin must not reject as unknown. */
    public static boolean takes(String key) {
        return Settings.takes(key);
    }

    /** Ignores the keys that it does not take. Nothing connects or logs in before a file system needs it. */
    public static Storage open(Map<String, String> properties) {
        SortedMap<String, String> taken = new TreeMap<>(properties);
        taken.keySet().removeIf(key -> !takes(key));
        return new Storage(taken);
    }

    /** Another lease, which may outlive this one. */
    public Storage share() {
        return new Storage(properties);
    }

    /** What {@link #open} needs in a scanner. It holds secrets. */
    public Map<String, String> properties() {
        return properties;
    }

    /**
     * A copy of the configuration. While a lease is open, {@code path.getFileSystem} on any thread and with any further copy
     * gets a shared file system with this storage's credentials. Closing that file system does nothing.
     */
    public Configuration configuration() {
        return refresh().configuration();
    }

    /** Qualifies a user's location. One without a scheme is local. It is text: nothing in it is an escape or a pattern. */
    public Path path(String location) {
        return Locations.qualify(location, latest.defaultFileSystem());
    }

    /** The short name of the user that this storage acts as. */
    public String user() throws IOException {
        return latest.login().user().getShortUserName();
    }

    /** Runs an action under this storage's login, for a service that is no file system. */
    public <T> T asUser(PrivilegedExceptionAction<T> action) throws IOException {
        return latest.login().run(action);
    }

    /**
     * An error without secrets, which says "{@code doing} failed" and why. {@code doing} is like "reading FILE". A
     * {@link PluginException} among the causes is given instead, since libraries wrap what a plugin's callbacks throw.
     */
    public PluginException failure(String doing, Throwable cause) {
        return Failures.explain(doing, cause, latest.secrets());
    }

    private synchronized Tenant refresh() {
        if (closed) {
            throw new IllegalStateException("the storage is closed");
        }
        Settings settings = Settings.read(properties);
        latest = held.computeIfAbsent(settings.id(), id -> Tenant.acquire(settings));
        return latest;
    }

    @Override
    public synchronized void close() {
        closed = true;
        held.values().forEach(Tenant::release);
        held.clear();
    }
}
