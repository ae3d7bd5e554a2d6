package sunda.maxcompute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import sunda.spi.Catalog;
import sunda.spi.ErrorKind;
import sunda.spi.Field;
import sunda.spi.Filter;
import sunda.spi.PluginException;
import sunda.spi.ScanContext;
import sunda.spi.ScanPlan;
import sunda.spi.ScanRequest;
import sunda.spi.Scanner;
import sunda.spi.Table;
import sunda.spi.WriteContext;
import sunda.spi.WritePlan;
import sunda.spi.Writer;
import sunda.testkit.TestBatch;

/** A plugin and a stand-in for each test, and the calls that the host would make. */
@Timeout(60)
abstract class Fixture {
    static final String DOWNLOAD = "GET .*/data";
    static final String UPLOAD = "POST .*/data";
    static final String SESSION = "POST .*/sessions";
    static final String POLL = "GET .*/sessions/.*";
    static final String COMMIT = "POST .*/commit";

    final MaxComputePlugin plugin = new MaxComputePlugin();
    StandIn service;
    Map<String, String> properties;

    @BeforeEach
    void start() throws IOException {
        service = new StandIn();
        properties = service.properties();
    }

    @AfterEach
    void stop() throws Exception {
        plugin.stop();
        service.stop();
        assertThat(service.calls(".*/(logs|tunnel|instances)")).isEmpty();
    }

    Catalog catalog() throws Exception {
        return plugin.catalogs().get(0).open(properties);
    }

    Table table(String name) throws Exception {
        return catalog().table(StandIn.PROJECT, name).orElseThrow();
    }

    static ScanRequest request(List<Field> columns, Filter... filters) {
        return new ScanRequest(columns, List.of(filters), OptionalLong.empty());
    }

    Scanner scanner(ScanPlan plan, byte[] split, List<Field> columns) throws Exception {
        return plugin.scanners()
                .get(0)
                .open(new ScanContext(plan.scannerProperties(), Optional.of(split), Optional.of(columns), 8192));
    }

    List<List<Object>> read(ScanPlan plan, List<Field> columns) throws Exception {
        List<List<Object>> rows = new ArrayList<>();
        for (List<byte[]> splits = plan.nextSplits(2); !splits.isEmpty(); splits = plan.nextSplits(2)) {
            for (byte[] split : splits) {
                try (Scanner scanner = scanner(plan, split, columns)) {
                    rows.addAll(TestBatch.readAll(scanner));
                }
            }
        }
        return rows;
    }

    List<List<Object>> read(String name, Filter... filters) throws Exception {
        Table table = table(name);
        return read(table.plan(request(table.columns(), filters)), table.columns());
    }

    Writer writer(String name, List<Field> columns) throws Exception {
        WritePlan plan = table(name).planWrite(columns).orElseThrow();
        return plugin.writers().get(0).open(new WriteContext(plan.properties(), columns));
    }

    static void write(Writer writer, List<Field> columns, List<List<Object>> rows) throws Exception {
        try (TestBatch batch = TestBatch.of(columns, rows)) {
            writer.write(batch.reader());
        }
    }

    void insert(String name, List<List<Object>> rows) throws Exception {
        List<Field> columns = table(name).columns();
        try (Writer writer = writer(name, columns)) {
            write(writer, columns, rows);
            writer.commit();
        }
    }

    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    static void assertFails(ErrorKind kind, String text, ThrowingCallable code) {
        assertThatThrownBy(code).isInstanceOfSatisfying(PluginException.class, failure -> {
            assertThat(failure)
                    .hasStackTraceContaining(text)
                    .extracting(PluginException::kind)
                    .isEqualTo(kind);
            assertThat(failure).hasMessageNotContaining(StandIn.SECRET);
        });
    }
}
