package sunda.trino;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import sunda.spi.Catalog;
import sunda.spi.Field;
import sunda.spi.Filter;
import sunda.spi.ScanContext;
import sunda.spi.ScanPlan;
import sunda.spi.ScanRequest;
import sunda.spi.Scanner;
import sunda.spi.Table;
import sunda.testkit.TestBatch;
import sunda.testkit.TestContext;
import sunda.trino.probe.ProbePlugin;

/** One instance of the plugin, driven as Sunda drives it. */
final class Host {
    private final TrinoPlugin plugin = new TrinoPlugin();

    Host(Path home) {
        plugin.start(new TestContext(home, home.resolve("plugins/jni/trino-connector"), ZoneId.of("Asia/Kolkata")));
    }

    /** A connector of bin/trino-connectors. */
    static Path real(String connector) {
        Path folder = Path.of(System.getProperty("connectors"), connector);
        assertThat(folder)
                .as("the Trino connectors are missing; run bin/trino-connectors")
                .isDirectory();
        return folder;
    }

    /** Installs a real connector's jars as links, and gives their folder. */
    static Path link(Path home, String connector, String as) throws IOException {
        Path folder =
                Files.createDirectories(home.resolve("plugins/trino_connectors").resolve(as));
        try (Stream<Path> jars = Files.list(real(connector))) {
            for (Path jar : jars.toList()) {
                Files.createSymbolicLink(folder.resolve(jar.getFileName()), jar);
            }
        }
        return folder;
    }

    /** Installs the probe connector, with a manifest that names a Trino release. */
    static void installProbe(Path home, String release) throws Exception {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.IMPLEMENTATION_TITLE, "trino-probe");
        manifest.getMainAttributes().put(Attributes.Name.IMPLEMENTATION_VERSION, release);
        Path folder = Files.createDirectories(home.resolve("plugins/trino_connectors/probe"));
        Path classes = Path.of(
                        ProbePlugin.class.getResource("ProbePlugin.class").toURI())
                .getParent();
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(folder.resolve("probe.jar")), manifest);
                Stream<Path> files = Files.list(classes)) {
            for (Path file : files.toList()) {
                jar.putNextEntry(new JarEntry("sunda/trino/probe/" + file.getFileName()));
                Files.copy(file, jar);
            }
            jar.putNextEntry(new JarEntry("META-INF/services/io.trino.spi.Plugin"));
            jar.write(ProbePlugin.class.getName().getBytes(StandardCharsets.UTF_8));
        }
    }

    static Map<String, String> properties(String connector, String... pairs) {
        Map<String, String> properties = new HashMap<>(Map.of("trino.connector.name", connector));
        for (int i = 0; i < pairs.length; i += 2) {
            properties.put(pairs[i], pairs[i + 1]);
        }
        return properties;
    }

    static ScanRequest request(Table table, List<Filter> filters, String... columns) throws Exception {
        List<Field> fields = table.columns().stream()
                .filter(field -> List.of(columns).contains(field.name()))
                .toList();
        return new ScanRequest(fields, filters, OptionalLong.empty());
    }

    Catalog catalog(String connector, String... pairs) throws Exception {
        return plugin.catalogs().get(0).open(properties(connector, pairs));
    }

    Scanner reader(Map<String, String> properties) throws Exception {
        return plugin.scanners().get(0).open(new ScanContext(properties, Optional.empty(), Optional.empty(), 8_192));
    }

    Scanner scanner(ScanPlan plan, byte[] split) throws Exception {
        return plugin.scanners()
                .get(0)
                .open(new ScanContext(plan.scannerProperties(), Optional.of(split), Optional.empty(), 8_192));
    }

    List<List<Object>> rows(ScanPlan plan) throws Exception {
        List<List<Object>> rows = new ArrayList<>();
        for (List<byte[]> splits = plan.nextSplits(2); !splits.isEmpty(); splits = plan.nextSplits(2)) {
            for (byte[] split : splits) {
                try (Scanner scanner = scanner(plan, split)) {
                    rows.addAll(TestBatch.readAll(scanner));
                }
            }
        }
        return rows;
    }

    List<List<Object>> rows(Catalog catalog, String schema, String name) throws Exception {
        try (Table table = catalog.table(schema, name).orElseThrow();
                ScanPlan plan = table.plan(new ScanRequest(table.columns(), List.of(), OptionalLong.empty()))) {
            return rows(plan);
        }
    }
}
