package com.acme;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** Writes the example's SQLite file. */
public final class CreateShop {
    private CreateShop() {}

    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + arguments[0]);
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, phone TEXT)");
            statement.execute("""
                    INSERT INTO customers VALUES
                      (1, 'Ayu', '202-555-0143'), (2, 'Bima', '202-555-0178'), (3, 'Citra', NULL)""");
        }
    }
}
