package sunda.spi.internal;

import sunda.spi.TimeUnit;

/** Exact conversions between {@code java.time} and ticks since 1970. Division rounds down, also before 1970. */
final class Times {
    private Times() {}

    static long seconds(long ticks, TimeUnit unit) {
        return Math.floorDiv(ticks, unit.perSecond());
    }

    static int nanos(long ticks, TimeUnit unit) {
        return Math.floorMod(ticks, unit.perSecond()) * unit.nanoseconds();
    }

    /** Throws {@link ArithmeticException} when the value is finer than the unit, or out of its range. */
    static long ticks(long seconds, int nanos, TimeUnit unit) {
        int fraction = nanos / unit.nanoseconds();
        if (fraction * unit.nanoseconds() != nanos) {
            throw new ArithmeticException("it has more digits after the second");
        }
        try {
            // Borrowing a second keeps the product in range for the earliest ticks.
            return seconds < 0
                    ? Math.addExact(Math.multiplyExact(seconds + 1, unit.perSecond()), fraction - unit.perSecond())
                    : Math.addExact(Math.multiplyExact(seconds, unit.perSecond()), fraction);
        } catch (ArithmeticException overflow) {
            throw new ArithmeticException("it is out of range");
        }
    }
}
