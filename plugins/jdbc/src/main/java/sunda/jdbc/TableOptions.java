package sunda.jdbc;

/** The properties that say how a table, or each table of a catalog, is read and written. */
record TableOptions(boolean pushdown, boolean useTransaction) {
    static TableOptions of(JdbcProperties properties) {
        return new TableOptions(properties.flag(Key.PUSHDOWN, true), properties.flag(Key.USE_TRANSACTION, true));
    }
}
