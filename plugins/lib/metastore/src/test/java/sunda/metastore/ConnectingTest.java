package sunda.metastore;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sunda.metastore.Fixtures.open;
import static sunda.metastore.MetastoreSettings.SASL;
import static sunda.metastore.MetastoreSettings.TIMEOUT;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TIOStreamTransport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.internal.SharedCall;

@Timeout(value = 50, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ConnectingTest {
    @Test
    void aConnectionIsReusedAndAStaleOneReplaced() throws IOException {
        try (StandIn proxy = StandIn.proxyTo(Fixtures.port(4));
                Metastore metastore = open(proxy.uri())) {
            assertThat(proxy.accepted).isEmpty();
            metastore.databases();
            metastore.databases();
            assertThat(proxy.accepted).hasSize(1);
            proxy.hangUp();
            assertThat(metastore.databases()).contains("default");
            assertThat(proxy.accepted).hasSize(2);
            assertThat(IntStream.range(0, 20).parallel())
                    .allMatch(n -> metastore.databases().contains("default"));
        }
    }

    @Test
    void theNextServerTakesOverAndStaysPreferred() throws IOException {
        try (StandIn broken = new StandIn(socket -> {});
                Metastore metastore = open(broken.uri() + ", " + Fixtures.uri(2))) {
            assertThat(metastore.databases()).contains("default");
            assertThat(metastore.databases()).contains("default");
            assertThat(broken.accepted).hasSize(1);
        }
    }

    @Test
    void eachFailedServerIsNamedWithItsReason() throws IOException {
        StandIn gone = StandIn.silent();
        gone.close();
        try (StandIn silent = StandIn.silent();
                StandIn web = new StandIn(socket -> {
                    socket.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(US_ASCII));
                    socket.getInputStream().readAllBytes();
                });
                Metastore metastore = open(gone.uri() + "," + silent.uri() + "," + web.uri(), TIMEOUT, "1s")) {
            assertThatThrownBy(metastore::databases)
                    .hasMessageContaining(gone.uri() + " cannot be reached")
                    .hasMessageContaining(silent.uri() + " did not answer in time")
                    .hasMessageContaining(web.uri() + " hung up or is no metastore");
        }
    }

    @Test
    void cancellingEndsAWaitingCall() throws IOException {
        SharedCall call = SharedCall.begin(1);
        try (StandIn server = new StandIn(socket -> {
                    socket.getInputStream().read();
                    SharedCall.cancel(1);
                    socket.getInputStream().readAllBytes();
                });
                Metastore metastore = open(server.uri(), TIMEOUT, "600")) {
            assertThatThrownBy(metastore::databases)
                    .isInstanceOfSatisfying(
                            PluginException.class, e -> assertThat(e.kind()).isEqualTo(ErrorKind.CANCELLED));
        } finally {
            SharedCall.end(call);
        }
    }

    @Test
    void aLateCancellationLeavesThePooledConnectionAlone() throws IOException {
        try (StandIn proxy = StandIn.proxyTo(Fixtures.port(4));
                Metastore metastore = open(proxy.uri())) {
            SharedCall call = SharedCall.begin(2);
            metastore.databases();
            SharedCall.cancel(2);
            SharedCall.end(call);
            metastore.databases();
            assertThat(proxy.accepted).hasSize(1);
        }
    }

    @Test
    void fiveThousandWidePartitionsFitInOneReply() throws IOException {
        Partition wide = new Partition(List.of("v"), "d", "t", 0, 0, null, Map.of("columns", "x".repeat(22_000)));
        var processor = new ThriftHiveMetastore.Processor<>(Fixtures.answering(
                Map.of("set_ugi", List.of(), "get_partitions_by_names", Collections.nCopies(5_000, wide))));
        try (StandIn server = new StandIn(socket -> {
                    var protocol = new TBinaryProtocol(new TIOStreamTransport(
                            socket.getInputStream(), new BufferedOutputStream(socket.getOutputStream())));
                    while (true) {
                        processor.process(protocol, protocol);
                    }
                });
                Metastore metastore = open(server.uri())) {
            assertThat(metastore.partitions("d", "t", List.of("p=v")).size()).isEqualTo(5_000);
        }
    }

    @Test
    void aSiteFileGivesTheServersUnlessAPropertyDoes(@TempDir Path folder) throws IOException {
        String xml = "<configuration><property><name>hive.metastore.uris</name><value>%s</value></property>"
                + "</configuration>";
        try (StandIn proxy = StandIn.proxyTo(Fixtures.port(4))) {
            String site = Files.writeString(folder.resolve("hive-site.xml"), xml.formatted(proxy.uri()))
                    .toString();
            try (Metastore fromFile = open(null, "hadoop.config.resources", site);
                    Metastore own = open(Fixtures.uri(2), "hadoop.config.resources", site)) {
                own.databases();
                assertThat(proxy.accepted).isEmpty();
                fromFile.databases();
                assertThat(proxy.accepted).hasSize(1);
            }
        }
    }

    @Test
    void settingsAreCheckedAtOnce() {
        String uri = Fixtures.uri(4);
        assertThatThrownBy(() -> open(null)).hasMessageContaining("set hive.metastore.uris");
        for (String wrong : List.of("127.0.0.1:1", "thrift://127.0.0.1", "thrift://127.0.0.1:70000")) {
            assertThatThrownBy(() -> open(wrong)).hasMessageContaining("write thrift://host:port");
        }
        for (String wrong : List.of("0", "soon", "-1s", "")) {
            assertThatThrownBy(() -> open(uri, TIMEOUT, wrong)).hasMessageContaining("positive time");
        }
        assertThatThrownBy(() -> open(uri, SASL, "true")).hasMessageContaining("hive.metastore.kerberos.principal");
        assertThatThrownBy(() -> open(uri, "hive.metastore.use.SSL", "true")).hasMessageContaining("not supported");
        Map.of("7", 7_000, "7s", 7_000, "7 sec", 7_000, "7ms", 7, "7msec", 7, "2min", 120_000)
                .forEach((text, millis) -> assertThat(MetastoreSettings.read(
                                        Map.of(MetastoreSettings.URIS, uri, TIMEOUT, text), new Configuration(false))
                                .timeoutMillis())
                        .isEqualTo(millis));
    }
}
