package sunda.jdbc;

import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Finds, among a jar's classes, the driver for a connection's settings. */
final class DriverFinder {
    private final DriverJar jar;
    private final Path path;

    DriverFinder(DriverJar jar) {
        this.jar = jar;
        path = jar.original();
    }

    /** Use it inside {@link DriverJar#call}. */
    Driver driverFor(ConnectionSettings settings) throws SQLException {
        List<Driver> drivers =
                settings.driverClass().map(name -> List.of(named(name))).orElseGet(this::declared);
        for (Driver driver : drivers) {
            if (driver.acceptsURL(settings.url())) {
                return driver;
            }
        }
        if (drivers.isEmpty()) {
            throw Errors.invalid(path + " declares no JDBC driver; set 'driver_class', or correct 'driver_url'");
        }
        throw Errors.invalid("no driver in " + path + " accepts this URL, which starts with '"
                + settings.scheme()
                + "' (tried "
                + drivers.stream().map(driver -> driver.getClass().getName()).collect(Collectors.joining(", "))
                + "); correct 'jdbc_url' or 'driver_url'");
    }

    private List<Driver> declared() {
        try {
            return ServiceLoader.load(Driver.class, jar).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();
        } catch (ServiceConfigurationError | LinkageError e) {
            throw cannotLoad(e);
        }
    }

    private Driver named(String className) {
        try {
            Class<?> type = Class.forName(className, false, jar);
            if (!Driver.class.isAssignableFrom(type)) {
                throw Errors.invalid(className + " is not a java.sql.Driver; correct 'driver_class', or leave it out");
            }
            return type.asSubclass(Driver.class).getConstructor().newInstance();
        } catch (ClassNotFoundException e) {
            throw new PluginException(
                    ErrorKind.NOT_FOUND,
                    "class " + className + " is not in " + path + "; correct 'driver_class', or leave it out");
        } catch (ReflectiveOperationException | LinkageError e) {
            throw cannotLoad(e);
        }
    }

    private PluginException cannotLoad(Throwable cause) {
        return new PluginException(
                ErrorKind.INVALID_INPUT,
                "the driver in " + path
                        + " failed to load; use a jar that includes its dependencies and suits this JDK",
                cause);
    }
}
