package sunda.hive;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.security.AccessControlException;
import sunda.hadoop.Storage;
import sunda.hive.read.HiveTypes;
import sunda.hive.read.Layout;
import sunda.hive.read.Schemas;
import sunda.spi.ErrorKind;
import sunda.spi.Field;
import sunda.spi.PluginException;
import sunda.spi.TimeUnit;

/**
 * A metastore's table that was found readable. Queries share it through the cache, so nothing in it may be changed.
 *
 * @param fields the data columns, and then the partition columns
 */
record TableFacts(
        Definition definition, Layout layout, List<FieldSchema> dataColumns, PartitionKeys keys, List<Field> fields) {
    static TableFacts of(Definition definition, Storage storage, TimeUnit timestampUnit) {
        definition.requireReadable();
        definition.location().ifPresent(location -> requirePlainFiles(definition, storage, location));
        Layout layout = Layout.of(definition.table(), definition.table().getSd());
        List<FieldSchema> dataColumns = List.copyOf(Schemas.columns(layout, storage));
        if (dataColumns.isEmpty()) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED,
                    "neither the metastore nor the SerDe has the columns of " + definition.name()
                            + "; declare them in Hive, or read its folder with CREATE EXTERNAL TABLE");
        }
        PartitionKeys keys = new PartitionKeys(definition.partitionColumns(), timestampUnit);
        List<Field> fields = new ArrayList<>();
        dataColumns.forEach(column -> fields.add(HiveTypes.toField(column, timestampUnit)));
        fields.addAll(keys.fields());
        return new TableFacts(definition, layout, dataColumns, keys, List.copyOf(fields));
    }

    boolean isPartitioned() {
        return !keys.columns().isEmpty();
    }

    private static void requirePlainFiles(Definition definition, Storage storage, String location) {
        try {
            OtherFormat.refuseAt(storage, location, definition.name());
        } catch (FileNotFoundException | AccessDeniedException | AccessControlException unseen) {
            // The table is empty, or its partitions are elsewhere, or a scan will be denied too.
        } catch (IOException | RuntimeException e) {
            throw storage.failure("looking at the folder of " + definition.name(), e);
        }
    }
}
