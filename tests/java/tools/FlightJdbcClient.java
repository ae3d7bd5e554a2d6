package tools;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Uses a server through the Flight SQL JDBC driver, and prints what it gets. Arguments: a URL, a token and a statement. */
final class FlightJdbcClient {
    private FlightJdbcClient() {}

    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection(arguments[0], "me", arguments[1]);
                Statement statement = connection.createStatement()) {
            statement.execute(arguments[2]);
            statement.executeUpdate("CREATE TABLE t (n INT, s VARCHAR)");
            System.out.println(statement.executeUpdate("INSERT INTO t VALUES (1, 'a'), (2, NULL)"));
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)")) {
                insert.setInt(1, 3);
                insert.setString(2, "it's");
                System.out.println(insert.executeUpdate());
            }
            try (PreparedStatement query =
                    connection.prepareStatement("SELECT add_one(n) AS m, s FROM t WHERE n >= ? ORDER BY n")) {
                for (int from : new int[] {2, 3}) {
                    query.setInt(1, from);
                    print(query.executeQuery(), "m", "s");
                }
            }
            System.out.println(connection.getMetaData().getDatabaseProductName());
            print(connection.getMetaData().getTables(null, null, "t", null), "TABLE_SCHEM", "TABLE_NAME");
            print(connection.getMetaData().getColumns(null, null, "t", null), "COLUMN_NAME", "TYPE_NAME");
            print(connection.getMetaData().getPrimaryKeys(null, null, "t"), "COLUMN_NAME", "KEY_SEQ");
            try {
                print(statement.executeQuery("SELECT nope FROM t"), "", "");
            } catch (SQLException e) {
                System.out.println(e.getMessage().contains("No field named nope"));
            }
        }
    }

    private static void print(ResultSet result, String first, String second) throws SQLException {
        try (result) {
            while (result.next()) {
                System.out.println(result.getString(first) + "|" + result.getString(second));
            }
        }
    }
}
