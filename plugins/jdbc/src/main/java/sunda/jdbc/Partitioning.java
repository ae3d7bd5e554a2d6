package sunda.jdbc;

import java.util.Optional;

/**
 * The {@code partition_*} properties.
 *
 * @param column empty for the primary key
 */
record Partitioning(Optional<String> column, int count, Optional<String> lower, Optional<String> upper) {
    private static final int MAX_COUNT = 1_024;

    static Optional<Partitioning> of(JdbcProperties properties) {
        Optional<String> column = properties.present(Key.PARTITION_COLUMN);
        if (column.isPresent()) {
            properties.required(Key.PARTITION_COUNT, "the number of ranges of 'partition_column'");
        } else {
            properties.reject("'partition_column' is not set", Key.PARTITION_LOWER_BOUND, Key.PARTITION_UPPER_BOUND);
        }
        int count = properties.number(Key.PARTITION_COUNT, 1, 1);
        if (count > MAX_COUNT) {
            throw Errors.invalid("property 'partition_count' must be at most " + MAX_COUNT);
        }
        return Optional.of(new Partitioning(
                        column,
                        count,
                        properties.present(Key.PARTITION_LOWER_BOUND),
                        properties.present(Key.PARTITION_UPPER_BOUND)))
                .filter(partitioning -> count > 1);
    }

    /** The named column, if the table has it and its type can be divided. */
    Optional<TableColumn> namedIn(Planner table) {
        return column.flatMap(name -> TableColumn.find(table.columns(), name))
                .filter(found -> Axis.of(table.dialect(), found.column()).isPresent());
    }

    /** For a single table, where a column that does not suit is a mistake. */
    void requireUsable(Planner table) {
        if (column.isPresent() && namedIn(table).isEmpty()) {
            throw Errors.invalid("property 'partition_column' must name a numeric, date or time column; here are "
                    + table.columns().stream()
                            .map(TableColumn::column)
                            .filter(candidate ->
                                    Axis.of(table.dialect(), candidate).isPresent())
                            .map(Column::name)
                            .toList());
        }
    }
}
