package sunda.hive.plan;

import java.util.function.Supplier;

/** A location to scan: a partition's, or that of a whole table. */
record Directory(String partition, String location, boolean mustExist, Supplier<FileSplitter> splitter) {}
