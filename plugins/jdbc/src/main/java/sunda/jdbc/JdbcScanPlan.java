package sunda.jdbc;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import sunda.spi.FilterSupport;
import sunda.spi.ScanPlan;

/** Reads a table with one query, and so as one split. */
final class JdbcScanPlan implements ScanPlan {
    private final Planner.Planned planned;
    private final ConnectionSettings settings;
    private boolean listed;

    JdbcScanPlan(Planner.Planned planned, ConnectionSettings settings) {
        this.planned = planned;
        this.settings = settings;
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
        return settings.toProperties();
    }

    @Override
    public List<byte[]> nextSplits(int max) throws IOException {
        if (listed || max < 1) {
            return List.of();
        }
        listed = true;
        return List.of(planned.split().encode());
    }

    @Override
    public String describe() {
        return planned.split().query().toString();
    }
}
