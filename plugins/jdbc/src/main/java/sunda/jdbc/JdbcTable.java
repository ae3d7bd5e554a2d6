package sunda.jdbc;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import sunda.spi.Field;
import sunda.spi.ScanPlan;
import sunda.spi.ScanRequest;
import sunda.spi.Table;
import sunda.spi.WritePlan;

/** A table, view or query. It keeps its pool open, so that its scanners find connections ready. */
final class JdbcTable implements Table {
    private final ConnectionPools.Lease lease;
    private final Planner planner;
    private final TableOptions options;
    private boolean estimated;
    private Optional<Estimate> estimate = Optional.empty();

    JdbcTable(ConnectionPools.Lease lease, Planner planner, TableOptions options) {
        this.lease = lease;
        this.planner = planner;
        this.options = options;
    }

    @Override
    public List<Field> columns() {
        return planner.fields();
    }

    @Override
    public OptionalLong estimatedRows() {
        return estimate().stream().mapToLong(Estimate::rows).findFirst();
    }

    @Override
    public OptionalLong estimatedBytes() {
        return estimate().stream().mapToLong(Estimate::bytes).findFirst();
    }

    /** A plan can do without it, so neither a busy pool nor a refusal holds the statement up. */
    private synchronized Optional<Estimate> estimate() {
        if (!estimated && planner.relation().table().isPresent()) {
            estimated = true;
            ConnectionPool pool = lease.pool();
            pool.driver().attempt("estimate a table's size", () -> {
                try (Session session = pool.tryBorrow(System.nanoTime()).orElse(null)) {
                    estimate = session == null ? estimate : Estimate.of(session, planner);
                }
            });
        }
        return estimate;
    }

    @Override
    public ScanPlan plan(ScanRequest request) {
        return new JdbcScanPlan(
                planner, planner.plan(request, options.pushdown()), options.partitioning(), lease.pool());
    }

    @Override
    public Optional<WritePlan> planWrite(List<Field> columns) {
        if (planner.relation().table().isEmpty()) {
            return Optional.empty();
        }
        Map<String, String> properties = lease.pool().settings().toProperties();
        properties.put(Key.INSERT_SQL.toString(), InsertSql.text(planner.relation(), planner.select(columns)));
        properties.put(Key.USE_TRANSACTION.toString(), String.valueOf(options.useTransaction()));
        return Optional.of(new WritePlan(JdbcWriterFactory.NAME, properties));
    }

    @Override
    public void close() {
        lease.close();
    }
}
