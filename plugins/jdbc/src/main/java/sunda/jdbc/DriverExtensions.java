package sunda.jdbc;

import java.lang.reflect.InvocationTargetException;
import java.sql.SQLException;
import java.util.Optional;

/** Calls what a driver offers beyond JDBC. Its classes are in a loader that this one cannot see. */
final class DriverExtensions {
    private DriverExtensions() {}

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

    /** Calls a public method that takes a column's index. Empty when the driver has none of that name. */
    static Optional<Object> ask(Object target, String method, int index) throws SQLException {
        try {
            return Optional.ofNullable(
                    target.getClass().getMethod(method, int.class).invoke(target, index));
        } catch (NoSuchMethodException | IllegalAccessException absent) {
            return Optional.empty();
        } catch (InvocationTargetException e) {
            throw new SQLException(e.getCause());
        }
    }
}
