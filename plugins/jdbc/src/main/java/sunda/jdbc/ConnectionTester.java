package sunda.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import sunda.spi.BatchWriter;
import sunda.spi.Field;
import sunda.spi.ScanContext;
import sunda.spi.Scanner;
import sunda.spi.ScannerFactory;
import sunda.spi.Type;

/** {@code jdbc:connection-tester}: connects, and gives one row that says what answered. */
final class ConnectionTester implements ScannerFactory {
    private static final List<Field> COLUMNS = Stream.of("product", "version", "driver", "driver_version")
            .map(name -> new Field(name, Type.STRING))
            .toList();

    private final ConnectionPools pools;

    ConnectionTester(ConnectionPools pools) {
        this.pools = pools;
    }

    @Override
    public String name() {
        return "connection-tester";
    }

    /** The connection is a new one: those of a pool outlive a change of password. */
    @Override
    public Scanner open(ScanContext context) {
        try (ConnectionPools.Lease lease =
                pools.lease(ConnectionSettings.of(new JdbcProperties(context.properties())))) {
            ConnectionPool pool = lease.pool();
            return new OneRow(pool.driver().call("the database did not describe itself", () -> {
                try (Connection connection = pool.connectApart()) {
                    DatabaseMetaData metadata = connection.getMetaData();
                    return Arrays.asList(
                            metadata.getDatabaseProductName(),
                            metadata.getDatabaseProductVersion(),
                            metadata.getDriverName(),
                            metadata.getDriverVersion());
                }
            }));
        }
    }

    private record OneRow(List<String> values) implements Scanner {
        @Override
        public List<Field> columns() {
            return COLUMNS;
        }

        @Override
        public boolean next(BatchWriter batch) {
            for (int i = 0; i < values.size(); i++) {
                batch.column(i).appendObject(values.get(i));
            }
            batch.endRow();
            return false;
        }
    }
}
