package sunda.hive.plan;

/**
 * Each kind of work has threads of its own, so that a stuck one delays no other.
 *
 * @param warm reads caches and makes splits, and never waits for a server or a disk
 * @param workers how many directories one scan may read at once
 */
record Lanes(Lane warm, Lane listing, Lane metastore, int workers) {
    static Lanes onThreads(int threads) {
        int processors = Math.min(threads, Runtime.getRuntime().availableProcessors());
        return new Lanes(
                Lane.onThreads("hive-plan-warm", processors),
                Lane.onThreads("hive-plan-listing", threads),
                Lane.onThreads("hive-plan-metastore", threads),
                threads);
    }

    void close() {
        warm.close();
        listing.close();
        metastore.close();
    }
}
