package sunda.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import sunda.spi.TimeUnit;
import sunda.spi.Type;

/** H2, embedded or as a server. */
final class H2Dialect extends Dialect {
    private static final Pattern DECIDES_CREATION = Pattern.compile("(?i)^jdbc:h2:mem:|;\\s*IFEXISTS\\s*=");

    /** H2 would create an empty database at a mistyped path. */
    @Override
    Map<String, String> connectionProperties(String url) {
        return DECIDES_CREATION.matcher(url).find() ? Map.of() : Map.of("IFEXISTS", "TRUE");
    }

    @Override
    String connectionAdvice(String url) {
        return super.connectionAdvice(url) + " (a missing database is created only with ;IFEXISTS=FALSE in the URL)";
    }

    /** H2 would build the whole result before giving its first row. */
    @Override
    void setUp(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET LAZY_QUERY_EXECUTION 1");
        }
    }

    @Override
    boolean drainsOnClose() {
        return false;
    }

    @Override
    Mapping mapping(SourceType type) {
        String name = type.name();
        if (type.jdbcType() != Types.ARRAY && (name.startsWith("ENUM") || name.equals("VARCHAR_IGNORECASE"))) {
            return StandardTypes.STRING;
        }
        return switch (name) {
            case "BOOLEAN" -> new Mapping(Type.BOOLEAN, CellReaders::readBoolean);
            // FLOAT(24) and below have this name, but the JDBC type of a double.
            case "REAL" -> new Mapping(Type.FLOAT32, CellReaders::readFloat);
            default -> super.mapping(type);
        };
    }

    @Override
    TimeUnit timeUnit(int digits) {
        return StandardTypes.unitOf(digits);
    }

    @Override
    List<TableColumn> columns(Session session, Relation relation) throws SQLException {
        boolean plainText = comparesPlainly(session);
        return tableColumns(session, resultColumns(session, relation), type -> comparability(type, plainText));
    }

    /** A collation makes different strings equal, and a compatibility mode may take the empty one for null. */
    private static boolean comparesPlainly(Session session) throws SQLException {
        Map<String, String> settings = new HashMap<>();
        ResultSet rows = session.query("SELECT * FROM INFORMATION_SCHEMA.SETTINGS");
        while (rows.next()) {
            settings.put(rows.getString(1), rows.getString(2));
        }
        return "REGULAR".equalsIgnoreCase(settings.get("MODE"))
                && settings.getOrDefault("COLLATION", "OFF").equalsIgnoreCase("OFF");
    }

    private Comparability comparability(SourceType type, boolean plainText) {
        return switch (mapping(type).type().kind()) {
            case BOOLEAN, FLOAT32, FLOAT64, DATE, TIME, TIMESTAMP, TIMESTAMP_TZ -> Comparability.ORDER;
            // H2 orders text by UTF-16, which is not the order of its bytes; CHAR ignores trailing spaces.
            case STRING ->
                plainText && Set.of("CHARACTER VARYING", "VARCHAR").contains(type.name())
                        ? Comparability.EQUALITY
                        : Comparability.NULLS;
            default -> comparability(type);
        };
    }

    @Override
    Optional<String> startsWith(String column) {
        return Optional.of("LOCATE(?, " + column + ") = 1");
    }

    @Override
    Optional<String> limitClause() {
        return Optional.of("FETCH FIRST ? ROWS ONLY");
    }
}
