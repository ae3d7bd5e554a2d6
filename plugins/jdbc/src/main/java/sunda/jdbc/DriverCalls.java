package sunda.jdbc;

import java.sql.SQLException;
import java.util.logging.Level;
import java.util.logging.Logger;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** The way in to a driver: runs calls under its loader, and keeps secrets out of their failures. Thread-safe. */
final class DriverCalls {
    private static final Logger LOG = Logger.getLogger(DriverCalls.class.getName());

    /** Calls to the driver that give nothing back. */
    interface Action {
        void run() throws SQLException;
    }

    private final DriverJar jar;
    private final ConnectionSecrets secrets;

    DriverCalls(DriverJar jar, ConnectionSecrets secrets) {
        this.jar = jar;
        this.secrets = secrets;
    }

    /** Calls the driver. A failure becomes one with the given message, caused by the driver's, without secrets. */
    <T> T call(String failureMessage, DriverJar.Call<T> call) {
        try {
            return jar.call(call);
        } catch (PluginException e) {
            throw e;
        } catch (SQLException | RuntimeException | LinkageError e) {
            throw failure(ErrorKind.EXTERNAL, failureMessage, e);
        }
    }

    PluginException failure(ErrorKind kind, String message, Throwable cause) {
        return new PluginException(kind, message, secrets.mask(cause));
    }

    /** For tidying up, where a failure must not hide the result or stop the next step. True when it succeeded. */
    boolean attempt(String purpose, Action action) {
        try {
            return jar.call(() -> {
                action.run();
                return true;
            });
        } catch (SQLException | RuntimeException | LinkageError e) {
            LOG.log(Level.FINE, "could not " + purpose, secrets.mask(e));
            return false;
        }
    }
}
