package sunda.hive.plan;

/**
 * A partition as it is cached, so it holds nothing of one query.
 *
 * @param name exactly as the metastore lists it, such as {@code day=2024-01-01/kind=a%2Fb}
 * @param layout how its files are read: an immutable value, best a record. Partitions with equal layouts share one, so
 *     it should hold nothing that differs for each partition. Its size is estimated from its {@code toString}.
 */
public record Partition<L>(String name, String location, L layout) {}
