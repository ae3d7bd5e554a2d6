package sunda.bench.lake;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

/** Enters the table in a metastore, through the calls that Hive 2.3 and 4 both answer. */
final class Registration {
    private static final String PARQUET = "org.apache.hadoop.hive.ql.io.parquet.";
    private static final int PARTITIONS_PER_CALL = 250;
    private static final int TIMEOUT_MILLIS = 600_000;

    private Registration() {}

    static void replace(URI server, String database, String name, TableFiles files) throws TException {
        try (TSocket socket = new TSocket(server.getHost(), server.getPort(), TIMEOUT_MILLIS)) {
            socket.open();
            ThriftHiveMetastore.Client client = new ThriftHiveMetastore.Client(new TBinaryProtocol(socket));
            try {
                client.get_database(database);
            } catch (NoSuchObjectException missing) {
                Database created = new Database();
                created.setName(database);
                client.create_database(created);
            }
            if (client.get_all_tables(database).stream().anyMatch(name::equalsIgnoreCase)) {
                client.drop_table(database, name, false);
            }
            client.create_table(table(database, name, files.folder()));
            List<Partition> batch = new ArrayList<>();
            for (int part = 0; part < files.partitions(); part++) {
                batch.add(new Partition(
                        List.of(Integer.toString(part)),
                        database,
                        name,
                        0,
                        0,
                        storage(files.partition(part)),
                        Map.of()));
                if (batch.size() == PARTITIONS_PER_CALL || part == files.partitions() - 1) {
                    client.add_partitions(batch);
                    batch.clear();
                }
            }
        }
    }

    private static Table table(String database, String name, Path folder) {
        Table table = new Table();
        table.setDbName(database);
        table.setTableName(name);
        table.setOwner("sunda");
        table.setTableType("EXTERNAL_TABLE");
        // The second keeps the metastore from listing each partition as it is added.
        table.setParameters(Map.of("EXTERNAL", "TRUE", "DO_NOT_UPDATE_STATS", "true"));
        table.setPartitionKeys(List.of(new FieldSchema("part", "int", null)));
        table.setSd(storage(folder));
        return table;
    }

    private static StorageDescriptor storage(Path folder) {
        StorageDescriptor storage = new StorageDescriptor();
        storage.setCols(List.of(new FieldSchema("id", "bigint", null), new FieldSchema("name", "string", null)));
        storage.setLocation("file:" + folder);
        storage.setInputFormat(PARQUET + "MapredParquetInputFormat");
        storage.setOutputFormat(PARQUET + "MapredParquetOutputFormat");
        storage.setSerdeInfo(new SerDeInfo("", PARQUET + "serde.ParquetHiveSerDe", Map.of()));
        storage.setNumBuckets(-1);
        storage.setBucketCols(List.of());
        storage.setSortCols(List.of());
        storage.setParameters(Map.of());
        return storage;
    }
}
