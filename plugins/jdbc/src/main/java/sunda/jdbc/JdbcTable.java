package sunda.jdbc;

import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    public ScanPlan plan(ScanRequest request) {
        return new JdbcScanPlan(
                planner.plan(request, options.pushdown()), lease.pool().settings());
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
