package sunda.hive.plan;

import com.github.benmanes.caffeine.cache.Ticker;
import java.util.Map;
import sunda.hive.cache.CacheLimits;
import sunda.hive.cache.CachePool;
import sunda.spi.CacheStatistics;

/** The threads and the cache budget that all of the plugin's catalogs share. Thread-safe. */
public final class Planner implements AutoCloseable {
    private final Lanes lanes;
    private final CachePool pool;

    /** Threads start on demand and end when idle. */
    public Planner(int planningThreads, long cacheBytes) {
        this(Lanes.onThreads(Math.max(1, planningThreads)), cacheBytes, Ticker.systemTicker());
    }

    Planner(Lanes lanes, long cacheBytes, Ticker clock) {
        this.lanes = lanes;
        pool = new CachePool(cacheBytes, clock);
    }

    /** The caches of one catalog, which must close them. */
    public CatalogCaches catalog(PlanSettings settings) {
        return new CatalogCaches(lanes, settings, pool, settings.limits::get);
    }

    /** For tables without a metastore: it keeps nothing, and need not be closed. */
    public CatalogCaches uncached(PlanSettings settings) {
        return new CatalogCaches(lanes, settings, pool, kind -> CacheLimits.OFF);
    }

    /** For {@code Plugin.caches()}. */
    public Map<String, CacheStatistics> caches() {
        return pool.statistics();
    }

    @Override
    public void close() {
        lanes.close();
    }
}
