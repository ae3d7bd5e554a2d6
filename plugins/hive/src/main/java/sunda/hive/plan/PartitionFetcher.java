package sunda.hive.plan;

import java.util.List;

/** One call to the metastore. */
@FunctionalInterface
public interface PartitionFetcher<L> {
    /** Those of the named partitions that still exist, in any order. Runs on a planning thread. */
    List<Partition<L>> fetch(List<String> names);
}
