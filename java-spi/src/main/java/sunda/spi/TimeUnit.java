package sunda.spi;

/** The resolution of a time or a timestamp. */
public enum TimeUnit {
    SECOND(1),
    MILLISECOND(1_000),
    MICROSECOND(1_000_000),
    NANOSECOND(1_000_000_000);

    private final int perSecond;

    TimeUnit(int perSecond) {
        this.perSecond = perSecond;
    }

    public int perSecond() {
        return perSecond;
    }

    public int nanoseconds() {
        return 1_000_000_000 / perSecond;
    }
}
