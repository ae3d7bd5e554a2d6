package sunda.bootstrap;

/** What Rust can ask for. The order is that of {@code Operation} in {@code src/jvm/protocol.rs}. */
enum Operation {
    START,
    CLOSE,
    CANCEL,
    READ_JVM,
    DIAGNOSE,
    LOAD_PLUGIN,
    LOAD_FUNCTION,
    BIND_FUNCTION,
    NEW_SCALAR,
    EVALUATE,
    OPEN_SCANNER,
    SCANNER_COLUMNS,
    SCANNER_NEXT,
    SCANNER_STATISTICS,
    OPEN_CATALOG,
    LIST_SCHEMAS,
    LIST_TABLES,
    RESOLVE_TABLE,
    OPEN_TABLE,
    PLAN_SCAN,
    NEXT_SPLITS
}
