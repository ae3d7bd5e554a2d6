package sunda.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails a test that leaves anything in the working folder, as a Derby metastore or Hive's logging would. */
final class EmptyWorkingFolder implements AfterEachCallback {
    @Override
    public void afterEach(ExtensionContext context) {
        assertThat(Path.of("").toAbsolutePath()).isEmptyDirectory();
    }
}
