package sunda.metastore;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.hive.metastore.api.ClientCapabilities;
import org.apache.hadoop.hive.metastore.api.ClientCapability;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TApplicationException;
import sunda.hadoop.Storage;

/**
 * Reads a Hive 2.3, 3.1 or 4 metastore, through the calls that all three answer. Thread-safe. A missing database or table
 * is an error of kind NOT_FOUND, unless a method says otherwise.
 */
public final class Metastore implements AutoCloseable {
    private static final short ALL = -1;
    private static final int TABLES_PER_CALL = 100;

    private final Connections connections;

    private Metastore(Connections connections) {
        this.connections = connections;
    }

    /** Whether this is a metastore property, which a plugin must not reject as unknown. */
    public static boolean takes(String key) {
        return key.startsWith("hive.metastore.");
    }

    /** Connects at first need. The storage gives the login and hive-site.xml; this keeps a lease of its own on it. */
    public static Metastore open(Map<String, String> properties, Storage storage) {
        MetastoreSettings settings = MetastoreSettings.read(properties, storage.configuration());
        return new Metastore(new Connections(settings, storage.share()));
    }

    public List<String> databases() {
        return connections.call("listing the databases", client -> client.get_all_databases());
    }

    public List<String> tables(String database) {
        return connections.call("listing the tables of " + database, client -> {
            List<String> names = client.get_all_tables(database);
            if (names.isEmpty()) {
                // Servers list a missing database as an empty one.
                client.get_database(database);
            }
            return names;
        });
    }

    /** Empty when the table or its database is missing. Servers ignore case, but here names match exactly. */
    public Optional<Table> table(String database, String name) {
        return connections.call("looking up " + database + "." + name, client -> {
            try {
                Table table = client.get_table_req(request(database, name)).getTable();
                boolean exact = database.equals(table.getDbName()) && name.equals(table.getTableName());
                return exact ? Optional.of(table) : Optional.empty();
            } catch (NoSuchObjectException missing) {
                return Optional.empty();
            }
        });
    }

    /** The sorted names of the tables that pass a test, such as being of one format. */
    public List<String> tables(String database, Predicate<Table> wanted) {
        return select(database, tables(database), wanted);
    }

    /** Holds one call's tables at a time, and passes over those that were dropped. */
    List<String> select(String database, List<String> names, Predicate<Table> wanted) {
        List<String> selected = new ArrayList<>();
        for (int from = 0; from < names.size(); from += TABLES_PER_CALL) {
            GetTablesRequest request = new GetTablesRequest(database);
            request.setTblNames(names.subList(from, Math.min(names.size(), from + TABLES_PER_CALL)));
            request.setCapabilities(capabilities());
            List<Table> tables = connections.call(
                    "looking up the tables of " + database,
                    client -> client.get_table_objects_by_name_req(request).getTables());
            tables.stream().filter(wanted).map(Table::getTableName).forEach(selected::add);
        }
        selected.sort(null);
        return selected;
    }

    /** Names such as {@code day=2024-01-01/kind=a%2Fb}, escaped as Hive does. */
    public List<String> partitionNames(String database, String table) {
        return connections.call(
                "listing the partitions of " + database + "." + table,
                ofTable(database, table, client -> client.get_partition_names(database, table, ALL)));
    }

    /** Those of the named partitions that exist, in any order, from one call. */
    public List<Partition> partitions(String database, String table, List<String> names) {
        if (names.isEmpty()) {
            return List.of();
        }
        return connections.call(
                "looking up the partitions of " + database + "." + table,
                ofTable(database, table, client -> client.get_partitions_by_names(database, table, names)));
    }

    /** For a dropped table, servers give an internal error or an empty list, which would read as no rows. */
    private static <T> Connections.Call<List<T>> ofTable(
            String database, String table, Connections.Call<List<T>> listing) {
        return client -> {
            List<T> found;
            try {
                found = listing.on(client);
            } catch (TApplicationException | MetaException | InvalidObjectException e) {
                client.get_table_req(request(database, table));
                throw e;
            }
            if (found.isEmpty()) {
                client.get_table_req(request(database, table));
            }
            return found;
        };
    }

    private static GetTableRequest request(String database, String table) {
        GetTableRequest request = new GetTableRequest(database, table);
        request.setCapabilities(capabilities());
        return request;
    }

    /** Without this, servers withhold insert-only tables, and a plugin could not refuse them by name. */
    private static ClientCapabilities capabilities() {
        return new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES));
    }

    @Override
    public void close() {
        connections.close();
    }
}
