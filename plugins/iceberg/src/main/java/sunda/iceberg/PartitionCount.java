package sunda.iceberg;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;

/** Counts a plan's partitions. Iceberg records no total, so a pruned plan has one only where the manifests are few. */
final class PartitionCount {
    private static final int MOST_MANIFESTS = 100;
    private static final long MOST_FILES = 20_000;

    private final TableState state;
    private final boolean partitioned;
    private final boolean readsAll;
    private final Set<List<Object>> read = new HashSet<>();
    private long total = -1;

    PartitionCount(TableState state, boolean readsAll) {
        this.state = state;
        this.readsAll = readsAll;
        partitioned = state.metadata().specs().stream().anyMatch(PartitionSpec::isPartitioned);
    }

    void countTotal(TableFiles files, Map<Integer, PartitionSpec> specs) throws IOException {
        if (!partitioned || readsAll) {
            return;
        }
        List<ManifestFile> manifests =
                state.snapshot() == null ? List.of() : state.snapshot().dataManifests(files);
        if (manifests.size() > MOST_MANIFESTS || TableState.liveFiles(manifests).orElse(0) > MOST_FILES) {
            return;
        }
        Set<List<Object>> all = new HashSet<>();
        for (ManifestFile manifest : manifests) {
            try (ManifestReader<DataFile> entries = ManifestFiles.read(manifest, files, specs)) {
                entries.select(List.of(DataFile.PARTITION_NAME)).forEach(file -> all.add(key(file)));
            }
        }
        total = all.size();
    }

    void read(DataFile file) {
        read.add(key(file));
    }

    private static List<Object> key(DataFile file) {
        List<Object> key = new ArrayList<>(List.of(file.specId()));
        for (int i = 0; i < file.partition().size(); i++) {
            key.add(file.partition().get(i, Object.class));
        }
        return key;
    }

    Map<String, Long> statistics() {
        Map<String, Long> statistics = new HashMap<>();
        if (partitioned) {
            statistics.put("partitions_read", (long) read.size());
            if (readsAll || total >= 0) {
                statistics.put("partitions_total", readsAll ? read.size() : total);
            }
        }
        return statistics;
    }
}
