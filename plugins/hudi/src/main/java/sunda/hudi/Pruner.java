package sunda.hudi;

import java.util.List;
import java.util.Map;
import sunda.spi.Filter;
import sunda.support.Candidates;

/** Rules out the partitions in which no row can match. */
record Pruner(PartitionPaths paths, List<Filter> filters) {
    boolean excludes(String partition) {
        return excludes(paths.candidates(partition)::get);
    }

    /** Whether a folder need not be listed. A string with a slash makes a partition below another. */
    boolean excludesAllBelow(String folder) {
        if (!paths.isLastLevel(folder) || filters.stream().anyMatch(Pruner::hasSlash)) {
            return false;
        }
        // Against text without a slash, every string that starts with "a/" compares as "a/" does.
        Map<String, List<Object>> candidates = paths.candidates(folder);
        for (List<Object> values : candidates.values()) {
            values.addAll(values.stream()
                    .filter(String.class::isInstance)
                    .map(value -> value + "/")
                    .toList());
        }
        return excludes(candidates::get);
    }

    private boolean excludes(Candidates candidates) {
        return !candidates.mayMatch(filters);
    }

    private static boolean hasSlash(Filter filter) {
        return filter.toString().contains("/");
    }
}
