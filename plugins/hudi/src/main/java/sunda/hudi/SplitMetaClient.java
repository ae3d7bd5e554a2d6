package sunda.hudi;

import java.util.stream.Stream;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.versioning.v1.BaseTimelineV1;
import org.apache.hudi.common.table.timeline.versioning.v1.InstantGeneratorV1;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;

/** Answers the file group reader from a split, so that it sees the plan's commits and not the table's current ones. */
final class SplitMetaClient extends HoodieTableMetaClient {
    private static final long serialVersionUID = 1L;

    private final transient HoodieStorage files;
    private final StoragePath root;
    private final HoodieTableConfig config = new HoodieTableConfig();
    private final transient HoodieTimeline commits;

    SplitMetaClient(TableFolder folder, Split.Merge merge) {
        files = folder.hudiStorage();
        root = new StoragePath(folder.root().toUri());
        merge.config().forEach(config::setValue);
        // Hudi takes whatever precedes the first instant for committed, so an unfinished first one must be listed.
        Stream<HoodieInstant> unfinished = merge.committed().contains(merge.unbrokenFrom())
                ? Stream.empty()
                : Stream.of(instant(HoodieInstant.State.INFLIGHT, merge.unbrokenFrom()));
        Stream<HoodieInstant> completed = merge.committed().stream()
                .filter(time -> time.compareTo(merge.unbrokenFrom()) >= 0)
                .map(time -> instant(HoodieInstant.State.COMPLETED, time));
        commits = new BaseTimelineV1(Stream.concat(unfinished, completed), null);
    }

    private static HoodieInstant instant(HoodieInstant.State state, String time) {
        return new InstantGeneratorV1().createNewInstant(state, HoodieTimeline.DELTA_COMMIT_ACTION, time);
    }

    @Override
    public HoodieStorage getStorage() {
        return files;
    }

    @Override
    public StoragePath getBasePath() {
        return root;
    }

    @Override
    public HoodieTableConfig getTableConfig() {
        return config;
    }

    @Override
    public HoodieTimeline getCommitsTimeline() {
        return commits;
    }
}
