package sunda.trino;

import com.google.common.io.Closer;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;

/** Closes things without losing a failure. */
final class Closing {
    private Closing() {}

    static void after(Throwable failure, Closeable resource) {
        try {
            resource.close();
        } catch (IOException | RuntimeException second) {
            failure.addSuppressed(second);
        }
    }

    /** Closes all, the last first, as nested try statements would. Nulls are passed over. */
    static void inReverse(Closeable... resources) throws IOException {
        try (Closer closer = Closer.create()) {
            Arrays.stream(resources).forEach(closer::register);
        }
    }
}
