package sunda.hive.cache;

/**
 * The limits of one catalog's cache of one kind. A zero turns the cache off.
 *
 * @param seconds how long an entry lives after it is written, or -1 for no expiry
 */
public record CacheLimits(long seconds, int entries, long bytes) {
    public static final CacheLimits OFF = new CacheLimits(0, 0, 0);

    boolean isOff() {
        return seconds == 0 || entries == 0 || bytes == 0;
    }
}
