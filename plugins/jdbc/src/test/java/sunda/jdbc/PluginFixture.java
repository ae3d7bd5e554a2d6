package sunda.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import sunda.spi.Catalog;
import sunda.spi.ErrorKind;
import sunda.spi.Field;
import sunda.spi.Filter;
import sunda.spi.Plugin;
import sunda.spi.PluginException;
import sunda.spi.ScanContext;
import sunda.spi.ScanPlan;
import sunda.spi.ScanRequest;
import sunda.spi.Scanner;
import sunda.spi.Table;
import sunda.spi.TableDefinition;
import sunda.testkit.TestBatch;
import sunda.testkit.TestContext;

/** A started plugin, used as the host would, and database files that are written without it. */
abstract class PluginFixture {
    static final Path HOME = Path.of("target", "test-home").toAbsolutePath();
    static final Path DRIVERS = HOME.resolve("plugins/jdbc_drivers");
    static final String PASSWORD = "s3cret-Pw";

    private static final Map<String, Driver> WRITERS = new HashMap<>();

    @TempDir
    Path folder;

    Plugin plugin;
    private final List<AutoCloseable> opened = new ArrayList<>();
    private final TimeZone originalZone = TimeZone.getDefault();
    private int databases;

    @BeforeEach
    void startPlugin() throws Exception {
        plugin = ServiceLoader.load(Plugin.class).findFirst().orElseThrow();
        plugin.start(new TestContext(HOME, folder, ZoneOffset.UTC));
    }

    @AfterEach
    void stopPlugin() throws Exception {
        Collections.reverse(opened);
        for (AutoCloseable resource : opened) {
            resource.close();
        }
        plugin.stop();
        TimeZone.setDefault(originalZone);
    }

    Map<String, String> h2(String... statements) throws Exception {
        return create("jdbc:h2:", "h2.jar", statements);
    }

    Map<String, String> sqlite(String... statements) throws Exception {
        return create("jdbc:sqlite:", "sqlite.jar", statements);
    }

    /** An H2 database behind a driver that the plugin has no dialect for. */
    Map<String, String> generic(String... statements) throws Exception {
        Map<String, String> h2 = h2(statements);
        return with(
                h2,
                "jdbc_url",
                h2.get("jdbc_url").replace("jdbc:h2:", "jdbc:other:"),
                "driver_url",
                otherDriverJar(folder.resolve("other" + databases + ".jar"), "1")
                        .toString());
    }

    /** Packs {@link OtherDriver}, with a resource that tells this jar from others. */
    static Path otherDriverJar(Path jar, String version) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes()
                .put(
                        Attributes.Name.CLASS_PATH,
                        DRIVERS.resolve("h2.jar").toUri().toString());
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                InputStream code = OtherDriver.class.getResourceAsStream("OtherDriver.class")) {
            out.putNextEntry(new JarEntry("sunda/jdbc/OtherDriver.class"));
            code.transferTo(out);
            out.putNextEntry(new JarEntry("META-INF/services/java.sql.Driver"));
            out.write(OtherDriver.class.getName().getBytes(StandardCharsets.UTF_8));
            out.putNextEntry(new JarEntry("other-version"));
            out.write(version.getBytes(StandardCharsets.UTF_8));
        }
        return jar;
    }

    Map<String, String> create(String scheme, String jar, String... statements) throws Exception {
        String url = scheme + folder.resolve("db" + ++databases);
        Map<String, String> database = Map.of("jdbc_url", url, "driver_url", jar, "user", "sa", "password", PASSWORD);
        execute(database, statements);
        return database;
    }

    /** H2 locks its file, so this works on it only while the plugin has it closed. */
    static void execute(Map<String, String> database, String... statements) throws Exception {
        String jar = database.get("driver_url");
        if (!WRITERS.containsKey(jar)) {
            URL[] path = {DRIVERS.resolve(jar).toUri().toURL()};
            ClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader());
            WRITERS.put(
                    jar, ServiceLoader.load(Driver.class, loader).findFirst().orElseThrow());
        }
        Properties login = new Properties();
        login.putAll(Map.of("user", "sa", "password", PASSWORD));
        try (Connection connection = WRITERS.get(jar).connect(database.get("jdbc_url"), login);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** A copy with these keys and values; a null value removes its key. */
    static Map<String, String> with(Map<String, String> properties, String... keysAndValues) {
        Map<String, String> copy = new HashMap<>(properties);
        for (int i = 0; i < keysAndValues.length; i += 2) {
            copy.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        copy.values().removeIf(Objects::isNull);
        return copy;
    }

    Catalog catalog(Map<String, String> properties) throws Exception {
        return closeLater(plugin.catalogs().get(0).open(properties));
    }

    Table table(Map<String, String> database, String... options) throws Exception {
        TableDefinition definition = new TableDefinition(with(database, options), List.of());
        return closeLater(plugin.catalogs().get(0).openTable(definition).orElseThrow());
    }

    Scanner reader(Map<String, String> database, String... options) throws Exception {
        return closeLater(plugin.scanners()
                .get(0)
                .open(new ScanContext(with(database, options), Optional.empty(), Optional.empty(), 8_192)));
    }

    List<List<Object>> query(Map<String, String> database, String sql) throws Exception {
        try (Scanner scanner = reader(database, "query_sql", sql)) {
            return TestBatch.readAll(scanner);
        }
    }

    static ScanPlan plan(Table table, List<String> columns, OptionalLong limit, Filter... filters) throws Exception {
        List<Field> fields = new ArrayList<>();
        for (String name : columns) {
            fields.add(table.columns().stream()
                    .filter(field -> field.name().equals(name))
                    .findFirst()
                    .orElseThrow());
        }
        return table.plan(new ScanRequest(fields, List.of(filters), limit));
    }

    List<List<Object>> scan(ScanPlan plan) throws Exception {
        List<List<Object>> rows = new ArrayList<>();
        for (List<byte[]> splits = plan.nextSplits(1); !splits.isEmpty(); splits = plan.nextSplits(1)) {
            ScanContext context =
                    new ScanContext(plan.scannerProperties(), Optional.of(splits.get(0)), Optional.empty(), 8_192);
            try (Scanner scanner = plugin.scanners().get(0).open(context)) {
                rows.addAll(TestBatch.readAll(scanner));
            }
        }
        return rows;
    }

    /** One column of the rows that the database gives for the filters. */
    List<Object> values(Table table, String column, Filter... filters) throws Exception {
        return scan(plan(table, List.of(column), OptionalLong.empty(), filters)).stream()
                .map(row -> row.get(0))
                .toList();
    }

    static List<String> types(Table table) throws Exception {
        return table.columns().stream().map(field -> field.type().toString()).toList();
    }

    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    static Filter equal(String column, Object value) {
        return new Filter.Comparison(column, Filter.Operator.EQUAL, value);
    }

    /** Asserts the kind of a failure and some words of it or its causes, and that it shows no password. */
    static void assertFails(ErrorKind kind, Callable<?> call, String... words) {
        Throwable failure = catchThrowable(call::call);
        assertThat(failure).isInstanceOf(PluginException.class);
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        assertThat(trace.toString()).contains(words).doesNotContain(PASSWORD);
        assertThat(((PluginException) failure).kind()).as(trace.toString()).isEqualTo(kind);
    }

    private <T extends AutoCloseable> T closeLater(T resource) {
        opened.add(resource);
        return resource;
    }
}
