package sunda.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import sunda.spi.Field;
import sunda.spi.Filter;
import sunda.spi.FilterSupport;
import sunda.spi.ScanRequest;

/** Turns what a statement needs from a relation into a remote query. */
record Planner(Dialect dialect, Relation relation, List<TableColumn> columns) {
    /** The query, and what it does with each filter. */
    record Planned(Split split, List<FilterSupport> filterSupport) {}

    static Planner describe(Session session, Dialect dialect, Relation relation) throws SQLException {
        return new Planner(dialect, relation, dialect.columns(session, relation));
    }

    List<Field> fields() {
        return columns.stream()
                .map(TableColumn::column)
                .map(column ->
                        new Field(column.name(), dialect.mapping(column.type()).type()))
                .toList();
    }

    List<TableColumn> select(List<Field> fields) {
        List<Column> all = columns.stream().map(TableColumn::column).toList();
        return fields.stream()
                .map(field -> columns.get(Column.indexOf(all, field.name())))
                .toList();
    }

    Planned plan(ScanRequest request, boolean pushdown) {
        List<TableColumn> selected = select(request.columns());
        WhereClause where = new WhereClause(dialect, columns);
        List<FilterSupport> support = new ArrayList<>();
        for (Filter filter : request.filters()) {
            support.add(pushdown ? where.add(filter) : FilterSupport.UNHANDLED);
        }
        String projection = selected.isEmpty()
                ? "1"
                : selected.stream().map(TableColumn::sql).collect(Collectors.joining(", "));
        RemoteQuery query = new RemoteQuery(
                "SELECT " + projection + " FROM " + relation.sql() + where.sql(), where.parameters(), 0);
        if (pushdown && request.limit().isPresent() && support.stream().allMatch(FilterSupport.EXACT::equals)) {
            query = limited(query, request.limit().getAsLong());
        }
        return new Planned(
                new Split(query, selected.stream().map(TableColumn::column).toList()), support);
    }

    private RemoteQuery limited(RemoteQuery query, long limit) {
        // The limit is only a hint, and not every database takes a larger one.
        if (limit > Integer.MAX_VALUE) {
            return query;
        }
        Optional<String> clause = dialect.limitClause();
        if (clause.isEmpty()) {
            return new RemoteQuery(query.sql(), query.parameters(), (int) Math.max(1, limit));
        }
        List<Object> parameters = new ArrayList<>(query.parameters());
        parameters.add(limit);
        return new RemoteQuery(query.sql() + " " + clause.get(), parameters, 0);
    }
}
