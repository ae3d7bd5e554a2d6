package sunda.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sunda.spi.ErrorKind;
import sunda.spi.Field;
import sunda.spi.PluginException;
import sunda.spi.WriteContext;
import sunda.spi.Writer;
import sunda.spi.WriterFactory;

/** {@code jdbc:writer}: adds rows to the table that {@code table} or {@code insert_sql} names. */
final class JdbcWriterFactory implements WriterFactory {
    static final String NAME = "writer";

    private final ConnectionPools pools;

    JdbcWriterFactory(ConnectionPools pools) {
        this.pools = pools;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Writer open(WriteContext context) {
        JdbcProperties properties = new JdbcProperties(context.properties());
        properties.reject("a query takes no rows", Key.QUERY_SQL);
        if (properties.optional(Key.INSERT_SQL).isPresent()) {
            properties.reject("'insert_sql' names the table", Key.SCHEMA, Key.TABLE);
        } else {
            properties.required(Key.TABLE, "the table that takes the rows, or set 'insert_sql'");
        }
        if (context.columns().isEmpty()) {
            throw Errors.invalid("the rows have no columns; select at least one");
        }
        try (ConnectionPools.Lease lease = pools.join(ConnectionSettings.of(properties))) {
            // Not one of the pool's, which the scans that feed the writer may need, and whose settings must not change.
            Connection connection = lease.pool().connectApart();
            try {
                return lease.pool()
                        .driver()
                        .call("cannot prepare to write", () -> open(lease, connection, properties, context.columns()));
            } catch (RuntimeException | Error e) {
                lease.pool().driver().attempt("close a connection", connection::close);
                throw e;
            }
        }
    }

    private static Writer open(
            ConnectionPools.Lease lease, Connection connection, JdbcProperties properties, List<Field> fields)
            throws SQLException {
        Dialect dialect = lease.pool().dialect();
        Optional<InsertSql> given = properties.optional(Key.INSERT_SQL).map(InsertSql::parse);
        Relation relation;
        List<TableColumn> all;
        try (Session session = new Session(lease.pool(), connection, connection)) {
            relation = given.isPresent()
                    ? given.get().relation()
                    : Source.of(properties).resolve(session, dialect);
            all = dialect.columns(session, relation);
        }
        List<String> names = given.map(InsertSql::names)
                .orElseGet(() -> fields.stream().map(Field::name).toList());
        List<TableColumn> columns = names.isEmpty() ? all : named(all, names);
        InsertSql sql = given.orElseGet(() -> InsertSql.parse(InsertSql.text(relation, columns)));
        if (sql.parameters() != fields.size() || columns.size() != fields.size()) {
            throw Errors.invalid("'insert_sql' has " + sql.parameters() + " parameters for " + columns.size()
                    + " columns, and the rows have " + fields.size() + " values; make the three equal");
        }
        List<TargetColumn> targets =
                columns.stream().map(column -> target(dialect, column.column())).toList();

        WriteDialect writes = WriteDialect.of(Product.of(connection));
        writes.setUp(connection, relation);
        boolean transactional = properties.flag(Key.USE_TRANSACTION, true);
        if (transactional) {
            writes.rollbackObstacle(connection, relation).ifPresent(obstacle -> {
                throw new PluginException(
                        ErrorKind.UNSUPPORTED,
                        "a failed write to " + relation.sql() + " could not be undone: " + obstacle
                                + "; to accept that, set the property 'use_transaction' to false");
            });
        }
        if (connection.getAutoCommit() == transactional) {
            connection.setAutoCommit(!transactional);
        }
        Inserter inserter = new Inserter(connection, writes, sql, targets);
        return new JdbcWriter(lease.share(), connection, inserter, relation.sql(), transactional);
    }

    private static List<TableColumn> named(List<TableColumn> all, List<String> names) {
        List<String> known = all.stream().map(column -> column.column().name()).toList();
        List<TableColumn> found = new ArrayList<>();
        for (String name : names) {
            TableColumn column = TableColumn.find(all, name)
                    .orElseThrow(() -> Errors.notFound("there is no column '" + name + "'", name, known));
            if (found.contains(column)) {
                throw Errors.invalid("column '" + name + "' is written twice; leave one out");
            }
            found.add(column);
        }
        return found;
    }

    private static TargetColumn target(Dialect dialect, Column column) {
        Mapping mapping = dialect.mapping(column.type());
        if (!mapping.isSupported()) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED,
                    "column " + column.name() + " has type " + column.type().name()
                            + ", which cannot be written; leave it out");
        }
        return new TargetColumn(column.name(), column.type(), mapping.type());
    }
}
