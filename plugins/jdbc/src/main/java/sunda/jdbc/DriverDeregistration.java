package sunda.jdbc;

import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;

/**
 * Drivers register themselves with {@link DriverManager}, which then pins their loader, and lets only that loader's
 * code remove them. So {@link DriverJar} defines a copy of this class, which may use nothing but the JDK.
 */
final class DriverDeregistration implements Runnable {
    @Override
    public void run() {
        // Listing initialises our namesakes of other loaders' drivers, which register too late for the first list.
        DriverManager.getDrivers();
        for (Driver driver : Collections.list(DriverManager.getDrivers())) {
            if (driver.getClass().getClassLoader() == getClass().getClassLoader()) {
                try {
                    DriverManager.deregisterDriver(driver);
                } catch (SQLException e) {
                    throw new IllegalStateException(e);
                }
            }
        }
    }
}
