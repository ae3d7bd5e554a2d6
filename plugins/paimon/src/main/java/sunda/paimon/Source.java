package sunda.paimon;

import java.util.Optional;
import java.util.Set;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.system.SystemTableLoader;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/**
 * What a scan reads.
 *
 * @param systemTable null for the table's own rows
 */
record Source(TableState state, String systemTable) {
    private static final Set<String> VIEWS_OF_DATA = Set.of("ro", "audit_log", "binlog", "row_tracking");

    org.apache.paimon.table.Table over(FileStoreTable table) {
        return systemTable == null ? table : SystemTableLoader.load(systemTable, table);
    }

    /** False for the system tables whose rows come from metadata. */
    boolean readsDataFiles() {
        return systemTable == null || VIEWS_OF_DATA.contains(systemTable);
    }

    /** Whether the columns are the table's own, with nothing computed from a row's place or kind. */
    boolean hasStoredColumns() {
        return systemTable == null || systemTable.equals("ro");
    }

    /** Reading just this branch would silently leave out the partitions of the other. */
    void requireOneBranch() {
        Optional<String> option = state.branchOverlay();
        if (option.isPresent() && readsDataFiles()) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED,
                    "the table at " + state.location() + " combines branches through its option '" + option.get()
                            + "', which is not supported; read one branch, as with FOR VERSION AS OF 'main'");
        }
    }

    @Override
    public String toString() {
        return systemTable == null ? state.toString() : "$" + systemTable + " of " + state;
    }
}
