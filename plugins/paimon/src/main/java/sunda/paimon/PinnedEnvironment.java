package sunda.paimon;

import java.util.Optional;
import org.apache.paimon.Snapshot;
import org.apache.paimon.table.CatalogEnvironment;
import org.apache.paimon.utils.SnapshotLoader;

/**
 * Answers Paimon's question for the latest snapshot, as a catalog server would. Unlike {@code scan.snapshot-id}, this
 * also pins an empty table and the system tables.
 */
@SuppressWarnings("serial")
final class PinnedEnvironment extends CatalogEnvironment implements SnapshotLoader {
    private final Optional<Snapshot> snapshot;

    PinnedEnvironment(Optional<Snapshot> snapshot) {
        super(null, null, null, null, null, null, false, false);
        this.snapshot = snapshot;
    }

    @Override
    public SnapshotLoader snapshotLoader() {
        return this;
    }

    @Override
    public Optional<Snapshot> load() {
        return snapshot;
    }

    @Override
    public void rollback(org.apache.paimon.table.Instant instant) {
        throw new UnsupportedOperationException("a read may not roll a table back");
    }

    /** Without a loader, Paimon looks at the other branch's files. */
    @Override
    public SnapshotLoader copyWithBranch(String branch) {
        return null;
    }
}
