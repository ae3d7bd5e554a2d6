package sunda.hive.read;

import com.google.common.base.Throwables;
import java.io.FileNotFoundException;
import java.nio.file.NoSuchFileException;
import sunda.hadoop.Storage;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Makes every failure name its file. */
final class ReadFailures {
    private ReadFailures() {}

    static PluginException explain(Storage storage, String path, Throwable failure) {
        String failed = "reading " + path + " failed: ";
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            PluginException known = null;
            if (cause instanceof PluginException own) {
                known = new PluginException(own.kind(), failed + own.getMessage(), own.getCause());
            } else if (cause instanceof FileNotFoundException
                            && !String.valueOf(cause.getMessage()).contains("(Permission denied)")
                    || cause instanceof NoSuchFileException) {
                known = new PluginException(
                        ErrorKind.NOT_FOUND,
                        failed + "the file is gone since it was listed; run REFRESH TABLE, and the query again");
            } else if (cause instanceof UnsatisfiedLinkError
                    || String.valueOf(cause.getMessage()).matches("native .* not available.*")) {
                known = new PluginException(
                        ErrorKind.UNSUPPORTED,
                        failed
                                + "its codec needs a native library, which is not loaded; rewrite it with gzip, Snappy or LZ4",
                        cause);
            } else if (cause instanceof NoClassDefFoundError) {
                known = new PluginException(
                        ErrorKind.NOT_FOUND,
                        failed + "a class is missing; put its jar in the hive plugin's folder",
                        cause);
            }
            if (known != null) {
                return storage.failure("reading " + path, known);
            }
        }
        return storage.failure("reading " + path, failure);
    }
}
