package sunda.trino;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.TupleDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sunda.spi.FilterSupport;

/** Offers a request to a connector a part at a time, as Trino's optimiser does. Each part that it takes gives a new handle. */
final class Pushdown {
    /**
     * What came of it.
     *
     * @param matchesNothing whether the filters contradict each other, so that there is nothing to read
     * @param taken what the connector took, for {@code EXPLAIN}
     */
    record Result(
            ConnectorTableHandle table,
            List<Column> columns,
            List<FilterSupport> support,
            boolean matchesNothing,
            List<String> taken) {}

    private final ConnectorMetadata metadata;
    private final ConnectorSession session;
    private final List<String> taken = new ArrayList<>();
    private ConnectorTableHandle table;
    private List<Column> columns;
    private List<FilterSupport> support;
    private boolean matchesNothing;

    Pushdown(
            ConnectorMetadata metadata,
            ConnectorSession session,
            ConnectorTableHandle table,
            List<Column> columns,
            int filterCount) {
        this.metadata = metadata;
        this.session = session;
        this.table = table;
        this.columns = columns;
        support = Collections.nCopies(filterCount, FilterSupport.UNHANDLED);
    }

    void filter(Domains domains) {
        TupleDomain<ColumnHandle> summary = domains.summary();
        if (summary.isNone()) {
            matchesNothing = true;
            support = Collections.nCopies(support.size(), FilterSupport.EXACT);
            taken.add("no row can match");
        } else if (!summary.isAll()) {
            metadata.applyFilter(session, table, new Constraint(summary)).ifPresent(result -> {
                table = result.getHandle();
                support = domains.support(result.getRemainingFilter());
            });
        }
    }

    void limit(long rows) {
        if (!matchesNothing && support.stream().allMatch(FilterSupport.EXACT::equals)) {
            metadata.applyLimit(session, table, rows).ifPresent(result -> {
                table = result.getHandle();
                taken.add("limit " + rows);
            });
        }
    }

    /** Every page source is told its columns anyway; some connectors also want them to find splits. */
    void project() {
        List<ConnectorExpression> variables = new ArrayList<>();
        Map<String, ColumnHandle> assignments = new LinkedHashMap<>();
        for (Column column : columns) {
            variables.add(new Variable(column.name(), column.type()));
            assignments.put(column.name(), column.handle());
        }
        metadata.applyProjection(session, table, variables, assignments).ifPresent(this::adopt);
    }

    /** An answer that leaves expressions for the engine to compute is declined. */
    private void adopt(ProjectionApplicationResult<ConnectorTableHandle> result) {
        Map<String, ColumnHandle> handles = new HashMap<>();
        result.getAssignments().forEach(assignment -> handles.put(assignment.getVariable(), assignment.getColumn()));
        List<Column> projected = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            if (!(result.getProjections().get(i) instanceof Variable variable)) {
                return;
            }
            projected.add(new Column(column.name(), column.type(), handles.get(variable.getName())));
        }
        table = result.getHandle();
        columns = projected;
    }

    Result finish() {
        if (!matchesNothing) {
            metadata.validateScan(session, table);
        }
        return new Result(table, columns, support, matchesNothing, taken);
    }
}
