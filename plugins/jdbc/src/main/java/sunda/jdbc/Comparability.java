package sunda.jdbc;

/** The tests on a column that the database answers as the host would. Each level includes those before it. */
enum Comparability {
    NONE,
    /** {@code IS NULL}. */
    NULLS,
    /** {@code =}, {@code <>}, {@code IN} and, for text, a prefix. */
    EQUALITY,
    /** {@code <}, {@code <=}, {@code >} and {@code >=}. */
    ORDER;

    boolean allows(Comparability needed) {
        return compareTo(needed) >= 0;
    }
}
