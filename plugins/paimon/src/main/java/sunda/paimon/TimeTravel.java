package sunda.paimon;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.tag.Tag;
import org.apache.paimon.utils.SnapshotManager;
import org.apache.paimon.utils.TagManager;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.Version;

/** Finds the version that a statement names. */
final class TimeTravel {
    private TimeTravel() {}

    static TableState resolve(FileIO files, TableState current, Version version) throws IOException {
        if (version instanceof Version.Named named) {
            return named(files, current, named.name());
        }
        if (version instanceof Version.At at) {
            return current.at(files, lastUpTo(current, snapshots(files, current), at.time()));
        }
        throw new PluginException(ErrorKind.UNSUPPORTED, "Paimon has no version of the kind " + version);
    }

    /** A tag comes before a snapshot of the same number, as in Paimon's other readers. */
    private static TableState named(FileIO files, TableState current, String name) {
        SnapshotManager snapshots = snapshots(files, current);
        if (ReadOnlyFiles.isName(name)) {
            Optional<Tag> tag = new TagManager(files, current.location(), current.branch()).get(name);
            if (tag.isPresent()) {
                return current.at(files, tag.get().trimToSnapshot());
            }
            if (name.matches("[0-9]{1,18}") && snapshots.snapshotExists(Long.parseLong(name))) {
                return current.at(files, snapshots.snapshot(Long.parseLong(name)));
            }
            Optional<TableState> branch = name.equals(current.branch())
                    ? Optional.of(current)
                    : TableState.latest(files, current.location(), name);
            if (branch.isPresent()) {
                return branch.get();
            }
        }
        throw new PluginException(
                ErrorKind.NOT_FOUND,
                "the table at " + current.location() + " has no snapshot, tag or branch '" + name
                        + "'; its $snapshots, $tags and $branches tables list those that it has");
    }

    private static Snapshot lastUpTo(TableState current, SnapshotManager snapshots, Instant time) throws IOException {
        long millis = time.toEpochMilli();
        Snapshot found = snapshots.earlierOrEqualTimeMills(millis);
        if (found == null) {
            Snapshot earliest = snapshots.earliestSnapshot();
            throw new PluginException(
                    ErrorKind.NOT_FOUND,
                    "the table at " + current.location() + " has no snapshot at or before " + time
                            + (earliest == null
                                    ? ""
                                    : "; its oldest is from " + Instant.ofEpochMilli(earliest.timeMillis())));
        }
        // Paimon's search stops at any one of the commits that share a millisecond.
        while (found.id() < snapshots.latestSnapshotId()) {
            Snapshot next = snapshots.tryGetSnapshot(found.id() + 1);
            if (next.timeMillis() > millis) {
                break;
            }
            found = next;
        }
        return found;
    }

    private static SnapshotManager snapshots(FileIO files, TableState state) {
        return new SnapshotManager(
                files, state.location(), state.branch(), new PinnedEnvironment(state.snapshot()), null);
    }
}
