package sunda.hudi;

import java.io.IOException;
import java.util.List;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieLogFile;

/** A table's size, from the listings of a bounded sample of its folders. */
record Estimate(long rows, long bytes) {
    private static final int SAMPLED_PARTITIONS = 24;

    static Estimate of(Snapshot snapshot, boolean readOptimized) throws IOException {
        return sample(snapshot, new FileSlices(snapshot, readOptimized), readOptimized, "", SAMPLED_PARTITIONS);
    }

    private static Estimate sample(
            Snapshot snapshot, FileSlices slices, boolean readOptimized, String folder, int budget) throws IOException {
        TableFolder.Listing listing = snapshot.list(folder);
        Commits commits = snapshot.commits();
        double rows = 0;
        double bytes = 0;
        for (FileSlice slice : slices.unchecked(folder, listing.files())) {
            Commits.Group group = commits.groups(folder).getOrDefault(slice.getFileId(), new Commits.Group());
            long baseBytes =
                    slice.getBaseFile().map(HoodieBaseFile::getFileSize).orElse(0L);
            rows += group.base != null ? group.base.rows() : baseBytes * commits.rowsPerByte();
            bytes += baseBytes;
            for (HoodieLogFile log : readOptimized
                    ? List.<HoodieLogFile>of()
                    : slice.getLogFiles().toList()) {
                bytes += log.getFileSize();
                rows += group.logs.stream()
                        .filter(write -> write.file().equals(log.getFileName()))
                        .mapToLong(Commits.Write::rows)
                        .sum();
            }
        }
        int all = listing.folders().size();
        int taken = Math.min(all, budget);
        for (int i = 0; i < taken; i++) {
            String child = listing.folders().get((int) ((i + 0.5) * all / taken));
            Estimate part = sample(snapshot, slices, readOptimized, child, budget / taken);
            rows += (double) part.rows() * all / taken;
            bytes += (double) part.bytes() * all / taken;
        }
        return new Estimate(Math.max(0, Math.round(rows)), Math.round(bytes));
    }
}
