package sunda.hudi;

import java.io.IOException;
import org.apache.hadoop.fs.Path;
import sunda.hadoop.Storage;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Turns the libraries' exceptions into errors that name what was being read. */
final class Failures {
    private Failures() {}

    interface Reading<T> {
        T run() throws IOException;
    }

    static <T> T reading(Storage storage, Object what, Reading<T> work) {
        try {
            return work.run();
        } catch (IOException | RuntimeException e) {
            throw storage.failure("reading " + what, e);
        }
    }

    static PluginException missing(String file) {
        return new PluginException(
                ErrorKind.NOT_FOUND,
                file + " is missing: Hudi's cleaner has removed this state of the table, or the file was lost;"
                        + " read a later instant, or restore the file");
    }

    static PluginException truncated(Path file, long size, long expected) {
        return new PluginException(
                ErrorKind.EXTERNAL,
                file + " is truncated: it has " + size + " of " + expected + " bytes; restore the file");
    }
}
