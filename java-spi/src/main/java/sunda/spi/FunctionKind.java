package sunda.spi;

/** What a function does with rows. */
public enum FunctionKind {
    SCALAR,
    AGGREGATE,
    TABLE
}
