package sunda.jdbc;

import java.util.Optional;

/** The properties that say how a table, or each table of a catalog, is read and written. */
record TableOptions(boolean pushdown, boolean useTransaction, Optional<Partitioning> partitioning) {
    static TableOptions of(JdbcProperties properties) {
        return new TableOptions(
                properties.flag(Key.PUSHDOWN, true),
                properties.flag(Key.USE_TRANSACTION, true),
                Partitioning.of(properties));
    }

    TableOptions unpartitioned() {
        return new TableOptions(pushdown, useTransaction, Optional.empty());
    }
}
