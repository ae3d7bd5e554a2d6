package sunda.jdbc;

import java.util.List;
import sunda.spi.Field;
import sunda.spi.ScanPlan;
import sunda.spi.ScanRequest;
import sunda.spi.Table;

/** A table, view or query. It keeps its pool open, so that its scanners find connections ready. */
final class JdbcTable implements Table {
    private final ConnectionPools.Lease lease;
    private final Planner planner;
    private final boolean pushdown;

    JdbcTable(ConnectionPools.Lease lease, Planner planner, boolean pushdown) {
        this.lease = lease;
        this.planner = planner;
        this.pushdown = pushdown;
    }

    @Override
    public List<Field> columns() {
        return planner.fields();
    }

    @Override
    public ScanPlan plan(ScanRequest request) {
        return new JdbcScanPlan(planner.plan(request, pushdown), lease.pool().settings());
    }

    @Override
    public void close() {
        lease.close();
    }
}
