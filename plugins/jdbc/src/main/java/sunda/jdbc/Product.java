package sunda.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/** The databases whose writes and statistics are known, by what their drivers call them. */
enum Product {
    POSTGRESQL,
    MYSQL,
    SQLITE,
    H2,
    DUCKDB,
    OTHER;

    static Product of(Connection connection) throws SQLException {
        return switch (String.valueOf(connection.getMetaData().getDatabaseProductName())) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" -> MYSQL;
            case "SQLite" -> SQLITE;
            case "H2" -> H2;
            case "DuckDB" -> DUCKDB;
            default -> OTHER;
        };
    }
}
