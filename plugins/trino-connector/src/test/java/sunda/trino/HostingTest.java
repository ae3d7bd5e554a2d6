package sunda.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sunda.spi.Catalog;
import sunda.spi.PluginException;
import sunda.spi.Scanner;
import sunda.testkit.TestBatch;

/** Folders, versions, properties, logging and the life of a connector. */
class HostingTest {
    @TempDir
    Path home;

    @Test
    void anotherReleaseIsRefusedWithBothNumbers() throws Exception {
        for (String release : List.of("433", "436", "483-SNAPSHOT")) {
            Host.installProbe(home, release);
            assertThatThrownBy(() -> new Host(home).catalog("probe"))
                    .hasMessageContainingAll("jars of Trino " + release.substring(0, 3), "hosts Trino 435");
        }
    }

    @Test
    void aConnectorWithAVersionOfItsOwnIsTakenAtTheReleaseOfItsTrinoJars() throws Exception {
        Host.installProbe(home, "1.2.0");
        Path folder = Host.link(home, "postgresql", "probe");
        assertThat(ConnectorFolder.read(folder).version()).isEqualTo("434");
        Host.installProbe(home, "435");
        assertThatThrownBy(() -> ConnectorFolder.read(folder)).hasMessageContaining("jars of Trino 434 and 435");
    }

    @Test
    void mistakesAreExplained() throws Exception {
        Host host = new Host(home);
        Path folder = Host.link(home, "tpch", "my-source");
        assertThatThrownBy(() -> host.catalog("../tpch"))
                .hasMessageContainingAll("no Trino connector '../tpch'", "has my-source");
        assertThatThrownBy(() -> host.catalog("my_source"))
                .hasMessageContainingAll("no connector 'my_source'", "they have tpch");
        assertThatThrownBy(() -> host.catalog(" ")).hasMessageContaining("'trino.connector.name' is missing");
        assertThatThrownBy(() -> host.catalog("tpch", "pushdwn", "false"))
                .hasMessageContaining("did you mean 'pushdown'");
        assertThatThrownBy(() -> host.catalog("tpch", "pushdown", "no")).hasMessageContaining("true or false");
        assertThatThrownBy(() -> host.catalog("tpch", "connection-url", ""))
                .hasMessageContaining("'trino.connection-url'");
        Files.createSymbolicLink(folder.resolve("gone.jar"), home.resolve("nowhere"));
        assertThatThrownBy(() -> host.catalog("my_source")).hasMessageContainingAll("gone.jar", "is a link");
    }

    @Test
    void equalPropertiesShareAConnectorUntilItsLastUserCloses() throws Exception {
        Host.installProbe(home, "435");
        Host host = new Host(home);
        try (RootLog log = new RootLog()) {
            Catalog catalog = host.catalog("probe");
            try (Scanner scanner = host.reader(Host.properties("probe", "schema", "exact", "table", "0"))) {
                assertThat(TestBatch.readAll(scanner)).isNotEmpty();
                catalog.close();
                assertThat(log.messages).containsExactly("probe started");
                host.catalog("probe", "trino.other", "1").close();
                assertThat(log.messages).containsExactly("probe started", "probe started", "probe shut down");
            }
            assertThat(log.messages).hasSize(4).endsWith("probe shut down");
        }
    }

    @Test
    void aConnectorCannotTakeOverLogging() throws Exception {
        Host.link(home, "tpch", "probe");
        Host.installProbe(home, "435");
        Logger root = Logger.getLogger("");
        Supplier<List<Object>> state =
                () -> List.of(System.out, System.err, root.getLevel(), List.of(root.getHandlers()));
        try (RootLog log = new RootLog()) {
            List<Object> before = state.get();
            new Host(home).catalog("probe", "trino.take-over-logging", "").close();
            assertThat(state.get()).isEqualTo(before);
            assertThat(log.messages).endsWith("probe shut down");
        }
    }

    @Test
    void aFailureShowsNoSecret() throws Exception {
        Host.installProbe(home, "435");
        String[] pairs = {
            "trino.refuse",
            "plain",
            "trino.s3.aws-secret-key",
            "hunter-1",
            "trino.url",
            "x://me:hunter-2@h/?token=hunter-3"
        };
        StringWriter trace = new StringWriter();
        catchThrowableOfType(PluginException.class, () -> new Host(home).catalog("probe", pairs))
                .printStackTrace(new PrintWriter(trace));
        assertThat(trace.toString())
                .contains("did not start", "refuse=plain", "***")
                .doesNotContain("hunter");
    }
}
