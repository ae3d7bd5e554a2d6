package sunda.spi;

/** What a plan does with a filter. */
public enum FilterSupport {
    /** The scan gives just the rows that match. */
    EXACT,
    /** The scan gives every row that matches and perhaps others; the host filters again. */
    INEXACT,
    /** The scan ignores the filter. */
    UNHANDLED
}
