package sunda.hudi;

import java.io.IOException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.model.HoodieTimelineTimeZone;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.versioning.TimelineLayoutVersion;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.exception.TableNotFoundException;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.util.Lazy;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.Version;

/** The commits of a table that one statement sees. The timeline is loaded once, so later commits change nothing. */
final class Snapshot {
    private static final DateTimeFormatter INSTANT_TIME = DateTimeFormatter.ofPattern("uuuuMMddHHmmssSSS");

    private final TableFolder folder;
    private final HoodieTableMetaClient client;
    private final HoodieTimeline writes;
    private final HoodieTimeline visible;
    private final String unbrokenFrom;
    private final Lazy<Commits> commits = Lazy.lazily(() -> new Commits(this));
    private final Lazy<TableSchema> schema = Lazy.lazily(() -> TableSchema.of(this));

    private Snapshot(TableFolder folder, HoodieTableMetaClient client, Predicate<HoodieInstant> sees) {
        this.folder = folder;
        this.client = client;
        writes = client.getActiveTimeline().getWriteTimeline();
        visible = writes.filterCompletedInstants().filter(sees);
        HoodieTimeline savepoints = client.getActiveTimeline().getSavePointTimeline();
        unbrokenFrom = writes.filter(instant -> !savepoints.containsInstant(instant.requestedTime()))
                .firstInstant()
                .or(writes::lastInstant)
                .map(HoodieInstant::requestedTime)
                .orElse("");
    }

    static Snapshot latest(TableFolder folder) throws IOException {
        HoodieStorage storage = folder.hudiStorage();
        StoragePath root = new StoragePath(folder.root().toUri());
        StoragePath metadata = new StoragePath(root, HoodieTableMetaClient.METAFOLDER_NAME);
        if (!storage.exists(new StoragePath(metadata, HoodieTableConfig.HOODIE_PROPERTIES_FILE))
                && !storage.exists(new StoragePath(metadata, HoodieTableConfig.HOODIE_PROPERTIES_FILE_BACKUP))) {
            throw new PluginException(
                    ErrorKind.NOT_FOUND,
                    "there is no Hudi table at " + folder.root() + ": .hoodie/hoodie.properties is missing");
        }
        HoodieTableMetaClient.Builder builder =
                HoodieTableMetaClient.builder().setStorage(storage).setBasePath(root);
        HoodieTableMetaClient client;
        try {
            client = builder.build();
        } catch (TableNotFoundException e) {
            // So Hudi reports a table from before its timeline's layout had a version.
            client = builder.setLayoutVersion(Option.of(TimelineLayoutVersion.LAYOUT_VERSION_0))
                    .build();
        }
        HoodieTableConfig config = client.getTableConfig();
        if (!config.contains(HoodieTableConfig.VERSION)) {
            // Hudi would take it for the newest. This changes only our copy.
            config.setTableVersion(HoodieTableVersion.ZERO);
        }
        if (config.getBaseFileFormat() != HoodieFileFormat.PARQUET) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED,
                    folder.root() + " has " + config.getBaseFileFormat() + " base files; only Parquet can be read");
        }
        return new Snapshot(folder, client, instant -> true);
    }

    Snapshot asOf(Version version, ZoneId localZone) {
        Predicate<HoodieInstant> committed;
        String wanted;
        if (version instanceof Version.Named named) {
            wanted = "instant '" + named.name() + "'";
            if (visible.getInstantsAsStream()
                    .noneMatch(instant -> instant.requestedTime().equals(named.name()))) {
                throw noState(wanted);
            }
            committed = instant -> instant.requestedTime().compareTo(named.name()) <= 0;
        } else if (version instanceof Version.At at) {
            wanted = "commit at or before " + at.time();
            ZoneId zone = config().getTimelineTimezone() == HoodieTimelineTimeZone.UTC ? ZoneOffset.UTC : localZone;
            String time = instantTime(at.time().atZone(zone).toLocalDateTime());
            committed = instant -> commitTime(instant).compareTo(time) <= 0;
        } else {
            throw new PluginException(ErrorKind.UNSUPPORTED, "a Hudi table cannot be read as of " + version);
        }
        String last = visible.filter(committed)
                .lastInstant()
                .map(HoodieInstant::requestedTime)
                .orElseThrow(() -> noState(wanted));
        if (version instanceof Version.At && last.compareTo(unbrokenFrom) < 0) {
            throw new PluginException(
                    ErrorKind.NOT_FOUND,
                    "commits that follow the savepoint " + last + " of " + folder.root()
                            + " may be archived; read FOR VERSION AS OF '" + last + "', or as of a later time");
        }
        // A compaction adds no rows, and later log files hang from it even when it ended after the wanted time.
        return new Snapshot(
                folder,
                client,
                committed.or(instant ->
                        isCompaction(instant) && instant.requestedTime().compareTo(last) <= 0));
    }

    /** Instant times compare as text, which needs a year of four digits. */
    private static String instantTime(LocalDateTime time) {
        return time.getYear() > 9999 ? "A" : INSTANT_TIME.format(time);
    }

    private PluginException noState(String wanted) {
        String range = visible.firstInstant()
                .map(first -> "its instants run from " + first.requestedTime() + " to " + instant())
                .orElse("it has no commits");
        return new PluginException(
                ErrorKind.NOT_FOUND,
                folder.root() + " has no " + wanted + " on its active timeline, and archived states cannot be read; "
                        + range);
    }

    /** Whether commits record when they ended, and each log file belongs to one commit: from table version 8. */
    boolean hasCompletionTimes() {
        return config().getTableVersion().greaterThanOrEquals(HoodieTableVersion.EIGHT);
    }

    /** When a commit took effect. An older table has only a file's modification time, which a copy would change. */
    String commitTime(HoodieInstant instant) {
        return hasCompletionTimes() ? instant.getCompletionTime() : instant.requestedTime();
    }

    boolean isCompaction(HoodieInstant instant) {
        return config().getTableType() == HoodieTableType.MERGE_ON_READ
                && instant.getAction().equals(HoodieTimeline.COMMIT_ACTION);
    }

    boolean isArchived(String time) {
        return writes.isBeforeTimelineStarts(time);
    }

    /** The first write from which none is archived. Hudi can be set to archive around the savepoints before it. */
    String unbrokenFrom() {
        return unbrokenFrom;
    }

    /** The last visible instant time; empty before the first commit. */
    String instant() {
        return visible.lastInstant().map(HoodieInstant::requestedTime).orElse("");
    }

    /** The active timeline's writes, pending and later ones included. */
    HoodieTimeline writes() {
        return writes;
    }

    HoodieTimeline visible() {
        return visible;
    }

    TableFolder folder() {
        return folder;
    }

    TableFolder.Listing list(String path) throws IOException {
        TableFolder.Listing listing = folder.list(client.getStorage(), path);
        boolean unpartitioned = path.isEmpty() && listing.hasPartitionMarker() && !config().isTablePartitioned();
        return unpartitioned ? new TableFolder.Listing(listing.files(), List.of()) : listing;
    }

    HoodieTableMetaClient client() {
        return client;
    }

    HoodieTableConfig config() {
        return client.getTableConfig();
    }

    Commits commits() {
        return commits.get();
    }

    TableSchema schema() {
        return schema.get();
    }
}
