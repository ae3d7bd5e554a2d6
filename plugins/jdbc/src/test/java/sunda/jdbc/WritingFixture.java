package sunda.jdbc;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import sunda.spi.Field;
import sunda.spi.Table;
import sunda.spi.WriteContext;
import sunda.spi.Writer;
import sunda.testkit.TestBatch;

/** A table t in each kind of database, and ways to write to it. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class WritingFixture extends PluginFixture {
    @RegisterExtension
    final TestServers servers = new TestServers();

    /** The latest database on a server. */
    TestServers.Database server;

    /** Unquoted names are in lower case in every kind. */
    Map<String, String> database(String kind, String... statements) throws Exception {
        if (kind.equals("sqlite")) {
            return sqlite(statements);
        }
        if (kind.equals("h2") || kind.equals("duckdb")) {
            String url = "jdbc:" + kind + ":" + folder.resolve(kind + "file")
                    + (kind.equals("h2") ? ";DATABASE_TO_LOWER=TRUE" : "");
            Map<String, String> db =
                    Map.of("jdbc_url", url, "driver_url", kind + ".jar", "user", "sa", "password", PASSWORD);
            execute(db, statements);
            return kind.equals("h2") ? db : with(db, "user", null, "password", null);
        }
        server = servers.create(kind, statements);
        return server.properties();
    }

    Writer writer(Map<String, String> properties, List<Field> fields) throws Exception {
        return plugin.writers().get(0).open(new WriteContext(properties, fields));
    }

    static Void write(Writer writer, List<Field> fields, List<List<Object>> rows) throws Exception {
        try (TestBatch batch = TestBatch.of(fields, rows)) {
            writer.write(batch.reader());
        }
        return null;
    }

    static Void commit(Writer writer) throws Exception {
        writer.commit();
        return null;
    }

    Void insert(Map<String, String> properties, List<Field> fields, List<List<Object>> rows) throws Exception {
        try (Writer writer = writer(properties, fields)) {
            write(writer, fields, rows);
            return commit(writer);
        }
    }

    /** Writes all columns, as INSERT INTO does. */
    Void insert(Table table, List<List<Object>> rows) throws Exception {
        return insert(table.planWrite(table.columns()).orElseThrow().properties(), table.columns(), rows);
    }

    static List<List<Object>> column(Object... values) {
        return Arrays.stream(values).map(value -> row(value)).toList();
    }

    long count(Map<String, String> db) throws Exception {
        return ((Number) query(db, "SELECT count(*) FROM t").get(0).get(0)).longValue();
    }
}
