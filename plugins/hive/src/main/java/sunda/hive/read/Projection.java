package sunda.hive.read;

import java.util.List;

/** The data columns that a scan wants, of all that the table has. */
record Projection(List<String> tableNames, List<Column> columns) {
    /**
     * @param slot its place in the host's batch
     * @param position its place among the table's data columns
     */
    record Column(int slot, int position, Target target) {}
}
