package sunda.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import sunda.spi.Type;

/** PostgreSQL, through pgjdbc. */
final class PostgresDialect extends Dialect {
    private static final Pattern UUID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
    private static final int FIRST_YEAR = -4_712;
    private static final int LAST_YEAR = 294_276;

    /** Types that the driver would take in binary, although they are read from the server's text. */
    private static final String AS_TEXT = "UUID,POINT,BOX,BYTEA_ARRAY,INT2_ARRAY,INT4_ARRAY,INT8_ARRAY,OID_ARRAY,"
            + "FLOAT4_ARRAY,FLOAT8_ARRAY,VARCHAR_ARRAY,TEXT_ARRAY";

    /** Binary from the first run. A statement that was kept would fail once its table was altered. */
    @Override
    Map<String, String> connectionProperties(String url) {
        return unlessSetIn(
                url,
                Map.of(
                        "prepareThreshold",
                        "-1",
                        "preparedStatementCacheQueries",
                        "0",
                        "binaryTransferDisable",
                        AS_TEXT));
    }

    @Override
    void stream(PreparedStatement statement, int fetchRows) throws SQLException {
        statement.setFetchSize(FetchSize.FIRST);
    }

    @Override
    boolean sizesFetches() {
        return true;
    }

    @Override
    boolean drainsOnClose() {
        return false;
    }

    /** The statement's own method does nothing during any fetch but the first. */
    @Override
    void cancel(Connection connection, Statement statement) throws SQLException {
        if (!DriverExtensions.run(connection, "cancelQuery")) {
            statement.cancel();
        }
    }

    @Override
    Mapping mapping(SourceType type) {
        return PostgresTypes.map(type);
    }

    @Override
    CellReader reader(SourceType type, ResultSetMetaData result, int index, FetchSize fetch) throws SQLException {
        Mapping mapping = mapping(type);
        Optional<Boolean> binary =
                DriverExtensions.ask(result, "getFormat", index).map(format -> format.equals(1));
        if (binary.isEmpty()) {
            // Some other driver, whose getBytes may give anything.
            return mapping.type().equals(Type.BINARY) ? CellReaders::readBytes : mapping.reader();
        }
        // The URL may have turned binary back on for these, and only for plain text is that the same.
        boolean encoded = binary.get() && Set.of("UUID", "POINT", "BOX").contains(type.name());
        return encoded ? mapping.reader() : PostgresCells.reader(mapping, binary.get(), fetch);
    }

    @Override
    List<TableColumn> columns(Session session, Relation relation) throws SQLException {
        List<Column> columns = resultColumns(session, relation);
        if (relation.table().isPresent()
                && columns.stream().anyMatch(column -> column.type().jdbcType() == Types.ARRAY)) {
            addDimensions(session, relation, columns);
        }
        // In another encoding the bytes have another order, and a value may have no form at all.
        ResultSet encoding = session.query("SHOW server_encoding");
        boolean utf8 = encoding.next() && encoding.getString(1).equals("UTF8");
        return tableColumns(
                session, columns, type -> !utf8 && isCollatable(type) ? Comparability.NULLS : comparability(type));
    }

    private static void addDimensions(Session session, Relation relation, List<Column> columns) throws SQLException {
        ResultSet rows = session.query(
                "SELECT attname, attndims FROM pg_catalog.pg_attribute"
                        + " WHERE attrelid = CAST(? AS regclass) AND attndims > 1 AND NOT attisdropped",
                relation.sql());
        while (rows.next()) {
            int index = Column.indexOf(columns, rows.getString(1));
            Column array = columns.get(index);
            columns.set(index, new Column(array.name(), PostgresTypes.withDimensions(array.type(), rows.getInt(2))));
        }
    }

    private static boolean isCollatable(SourceType type) {
        return isPlainText(type) || PostgresTypes.isEnum(type);
    }

    private static boolean isPlainText(SourceType type) {
        return type.name().equals("TEXT") || type.name().equals("VARCHAR");
    }

    @Override
    Comparability comparability(SourceType type) {
        if (type.name().equals("OID") || type.name().equals("BIT")) {
            return Comparability.NULLS;
        }
        return switch (mapping(type).type().kind()) {
            // CHAR ignores the padding that it is read with. UUIDs have the order of their text.
            case STRING -> isCollatable(type) || type.name().equals("UUID") ? Comparability.ORDER : Comparability.NULLS;
            case BINARY, LIST -> Comparability.NULLS;
            case UNSUPPORTED -> Comparability.NONE;
            default -> Comparability.ORDER;
        };
    }

    @Override
    boolean canCompare(TableColumn column, Object value) {
        if (value instanceof String text) {
            return column.column().type().name().equals("UUID")
                    ? UUID.matcher(text).matches()
                    : text.indexOf('\0') < 0;
        }
        return inYears(value, FIRST_YEAR, LAST_YEAR);
    }

    @Override
    String operand(TableColumn column) {
        SourceType type = column.column().type();
        if (PostgresTypes.isEnum(type)) {
            return textOperand("CAST(" + column.sql() + " AS text)");
        }
        return isPlainText(type) ? textOperand(column.sql()) : column.sql();
    }

    @Override
    String textOperand(String column) {
        return column + " COLLATE \"C\"";
    }

    @Override
    boolean narrowsByIndex(TableColumn column, Object value) {
        return isPlainText(column.column().type());
    }

    @Override
    Optional<String> startsWith(String column) {
        return Optional.of("strpos(" + textOperand("CAST(" + column + " AS text)") + ", ?) = 1");
    }

    @Override
    Optional<String> limitClause() {
        return Optional.of("LIMIT ?");
    }

    /** Text goes without a type, so that the server reads it as the column's: a UUID, an enum or a date. */
    @Override
    void bind(PreparedStatement statement, int index, Object value) throws SQLException {
        if (value instanceof String || Literals.isTemporal(value)) {
            statement.setObject(index, Literals.text(value, "+00", " BC"), Types.OTHER);
        } else if (value instanceof Float number) {
            statement.setDouble(index, number);
        } else {
            super.bind(statement, index, value);
        }
    }
}
