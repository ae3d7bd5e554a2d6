package sunda.jdbc;

import java.lang.reflect.InvocationTargetException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Optional;

/** Calls what a driver offers beyond JDBC. Its classes are in a loader that this one cannot see. */
final class DriverExtensions {
    private DriverExtensions() {}

    static boolean isFromConnectorJ(Object driverObject) {
        return driverObject.getClass().getName().startsWith("com.mysql.");
    }

    /** Calls a public method without parameters. False when the driver has none of that name. */
    static boolean run(Object target, String method) throws SQLException {
        try {
            target.getClass().getMethod(method).invoke(target);
            return true;
        } catch (NoSuchMethodException | IllegalAccessException absent) {
            return false;
        } catch (InvocationTargetException e) {
            throw new SQLException(e.getCause());
        }
    }

    /** Calls a public method whose parameters are all ints. Empty when the driver has none of that name. */
    static Optional<Object> ask(Object target, String method, Integer... arguments) throws SQLException {
        Class<?>[] parameters = new Class<?>[arguments.length];
        Arrays.fill(parameters, int.class);
        try {
            return Optional.ofNullable(
                    target.getClass().getMethod(method, parameters).invoke(target, (Object[]) arguments));
        } catch (NoSuchMethodException | IllegalAccessException absent) {
            return Optional.empty();
        } catch (InvocationTargetException e) {
            throw new SQLException(e.getCause());
        }
    }
}
