package sunda.jdbc;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sunda.spi.FilterSupport;
import sunda.spi.Portable;
import sunda.spi.ScanPlan;

/** Reads a table with one query, or with one for each range of a column. */
final class JdbcScanPlan implements ScanPlan {
    private final Planner table;
    private final Planner.Planned planned;
    private final Optional<Partitioning> partitioning;
    private final ConnectionPool pool;
    private Iterator<Split> splits;

    /** The table keeps the pool open. */
    JdbcScanPlan(Planner table, Planner.Planned planned, Optional<Partitioning> partitioning, ConnectionPool pool) {
        this.table = table;
        this.planned = planned;
        this.pool = pool;
        // Under a limit, each range would send as many rows as are wanted in all.
        this.partitioning = partitioning.filter(ranges -> !planned.limited()
                && (ranges.column().isPresent()
                        ? ranges.namedIn(table).isPresent()
                        : table.relation().table().isPresent()));
    }

    @Override
    public List<FilterSupport> filterSupport() {
        return planned.filterSupport();
    }

    @Override
    public String scanner() {
        return JdbcScannerFactory.NAME;
    }

    @Override
    public Map<String, String> scannerProperties() {
        return pool.settings().toProperties();
    }

    @Override
    public Optional<Portable> portable() {
        Map<String, String> properties = scannerProperties();
        properties.remove(Key.DRIVER_URL.toString());
        Portable portable = new Portable(
                properties, Map.of(Key.DRIVER_URL.toString(), pool.jar().copy()));
        return pool.settings().isEmbedded() ? Optional.empty() : Optional.of(portable);
    }

    @Override
    public List<byte[]> nextSplits(int max) throws IOException {
        if (splits == null) {
            splits = partitioning
                    .map(ranges -> pool.withSession(
                            "cannot divide the table into ranges; check the 'partition_*' properties",
                            session -> RangeSplitter.split(session, table, planned, ranges)))
                    .orElse(List.of(planned.split()))
                    .iterator();
        }
        List<byte[]> next = new ArrayList<>();
        while (next.size() < max && splits.hasNext()) {
            next.add(splits.next().encode());
        }
        return next;
    }

    @Override
    public String describe() {
        return planned.split().query()
                + partitioning
                        .map(ranges -> " (in up to " + ranges.count() + " ranges of "
                                + ranges.column().orElse("a numeric primary key") + ")")
                        .orElse("");
    }
}
