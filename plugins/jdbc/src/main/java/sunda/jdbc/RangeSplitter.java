package sunda.jdbc;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Divides a query into ranges of one column. The first range also takes NULL, and the outer two have no end. */
final class RangeSplitter {
    private final Session session;
    private final Planner.Planned planned;
    private final TableColumn column;
    private final Axis axis;
    private final boolean sqlite;

    private RangeSplitter(Session session, Planner table, Planner.Planned planned, TableColumn column)
            throws SQLException {
        this.session = session;
        this.planned = planned;
        this.column = column;
        axis = Axis.of(table.dialect(), column.column()).orElseThrow();
        sqlite = Product.of(session.connection()) == Product.SQLITE;
    }

    static List<Split> split(Session session, Planner table, Planner.Planned planned, Partitioning partitioning)
            throws SQLException {
        Optional<TableColumn> column =
                partitioning.column().isPresent() ? partitioning.namedIn(table) : numericKey(session, table);
        if (column.isEmpty()) {
            return List.of(planned.split());
        }
        RangeSplitter splitter = new RangeSplitter(session, table, planned, column.get());
        return splitter.between(splitter.boundaries(partitioning));
    }

    private static Optional<TableColumn> numericKey(Session session, Planner table) throws SQLException {
        List<String> key = new Namespace(session, table.dialect()).primaryKey(table.relation());
        if (key.size() != 1) {
            return Optional.empty();
        }
        String sql = table.dialect().quote(session.connection().getMetaData(), key.get(0));
        return table.columns().stream()
                .filter(column -> column.sql().equals(sql))
                .filter(column -> Axis.of(table.dialect(), column.column())
                        .filter(axis -> !axis.isTemporal())
                        .isPresent())
                .findFirst();
    }

    /** Ascending, and distinct. */
    private List<Object> boundaries(Partitioning partitioning) throws SQLException {
        Optional<BigDecimal> lower = partitioning.lower().map(text -> bound(text, Key.PARTITION_LOWER_BOUND));
        Optional<BigDecimal> upper = partitioning.upper().map(text -> bound(text, Key.PARTITION_UPPER_BOUND));
        if (lower.isEmpty() || upper.isEmpty()) {
            ResultSet extremes = extremes();
            extremes.next();
            Optional<BigDecimal> min =
                    Optional.ofNullable(extremes.getString(1)).flatMap(axis::point);
            Optional<BigDecimal> max =
                    Optional.ofNullable(extremes.getString(2)).flatMap(axis::point);
            lower = lower.or(() -> min);
            upper = upper.or(() -> max);
        } else if (lower.get().compareTo(upper.get()) > 0) {
            throw Errors.invalid("'partition_lower_bound' is above 'partition_upper_bound'; swap them");
        }
        if (lower.isEmpty() || upper.isEmpty() || lower.get().compareTo(upper.get()) >= 0) {
            return List.of();
        }
        BigDecimal start = lower.get();
        BigDecimal width = upper.get().subtract(start);
        BigDecimal count = BigDecimal.valueOf(partitioning.count());
        return IntStream.range(1, partitioning.count())
                .mapToObj(i -> width.multiply(BigDecimal.valueOf(i)).divide(count, axis.scale(), RoundingMode.CEILING))
                .map(offset -> axis.parameter(start.add(offset), sqlite))
                .distinct()
                .toList();
    }

    private BigDecimal bound(String text, Key key) {
        return axis.point(text)
                .orElseThrow(() -> Errors.invalid("property '" + key + "' does not suit column "
                        + column.column().name() + "; write a number, or a time as in 2024-01-31 23:59:59"));
    }

    /** Leaves out NaN, the infinities and zero dates, which would spoil the measure. */
    private ResultSet extremes() throws SQLException {
        String name = column.sql();
        RemoteQuery rows = planned.rows();
        return session.query(
                restricted(
                        new RemoteQuery(
                                "SELECT min(" + name + "), max(" + name + ")" + rows.sql(), rows.parameters(), 0),
                        name + " >= ? AND " + name + " <= ?",
                        List.of(axis.parameter(axis.least(), sqlite), axis.parameter(axis.greatest(), sqlite))),
                1);
    }

    private List<Split> between(List<Object> boundaries) {
        if (boundaries.isEmpty()) {
            return List.of(planned.split());
        }
        String below = column.sql() + " < ?";
        // In some databases NaN is neither below a number nor above it. SQLite has no NaN, and no index for NOT.
        boolean mayBeNan = boundaries.get(0) instanceof Double && !sqlite;
        String notBelow = mayBeNan ? "NOT (" + below + ")" : column.sql() + " >= ?";
        int last = boundaries.size();
        List<Split> splits = new ArrayList<>();
        splits.add(range("(" + below + " OR " + column.sql() + " IS NULL)", boundaries.subList(0, 1)));
        for (int i = 1; i < last; i++) {
            splits.add(range(notBelow + " AND " + below, boundaries.subList(i - 1, i + 1)));
        }
        splits.add(range(notBelow, boundaries.subList(last - 1, last)));
        return splits;
    }

    private Split range(String condition, List<Object> values) {
        return new Split(
                restricted(planned.split().query(), condition, values),
                planned.split().columns());
    }

    private RemoteQuery restricted(RemoteQuery query, String condition, List<Object> values) {
        return new RemoteQuery(
                query.sql() + (planned.filtered() ? " AND " : " WHERE ") + condition,
                Stream.concat(query.parameters().stream(), values.stream()).toList(),
                0);
    }
}
