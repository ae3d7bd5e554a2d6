package sunda.hive.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** The directories that no worker has claimed: one batch, and the names after it. Guarded by its scan's lock. */
final class Backlog {
    /** What a worker claims, and the most that the first batch holds. */
    static final int SLICE = 16;

    /** Null for an unpartitioned table. */
    final PartitionLoader<?> loader;

    private final List<String> names;
    private final Queue<Directory> batch = new ArrayDeque<>();
    private int asked;
    private boolean loading;

    Backlog(Directory only) {
        this(List.of(), null);
        batch.add(only);
    }

    Backlog(List<String> names, PartitionLoader<?> loader) {
        this.names = List.copyOf(names);
        this.loader = loader;
    }

    boolean hasSlice() {
        return !batch.isEmpty();
    }

    List<Directory> claimSlice() {
        List<Directory> slice = new ArrayList<>();
        while (slice.size() < SLICE && hasSlice()) {
            slice.add(batch.remove());
        }
        return slice;
    }

    boolean mayLoad() {
        return !loading && !hasSlice() && asked < names.size();
    }

    List<String> beginBatch(int cap) {
        int from = asked;
        asked += Math.min(names.size() - from, from == 0 ? Math.min(SLICE, cap) : cap);
        loading = true;
        return names.subList(from, asked);
    }

    void add(List<Directory> directories, boolean endsBatch) {
        batch.addAll(directories);
        loading = !endsBatch;
    }

    boolean isDone() {
        return !loading && !hasSlice() && asked == names.size();
    }
}
