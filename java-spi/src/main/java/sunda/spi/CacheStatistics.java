package sunda.spi;

/**
 * A reading of one kind of cache, over all of a plugin's catalogs. The three counts run from the plugin's start.
 *
 * @param evictions entries that were dropped for a budget or for their age
 * @param bytes an estimate of the heap that the entries hold
 */
public record CacheStatistics(long hits, long misses, long evictions, long entries, long bytes) {}
