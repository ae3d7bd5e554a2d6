package sunda.hive;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import sunda.hive.plan.Partition;
import sunda.hive.plan.PartitionFetcher;
import sunda.hive.read.Layout;
import sunda.metastore.Metastore;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Fetches where a table's partitions are and how they are stored. */
record MetastorePartitions(Metastore metastore, TableFacts facts) implements PartitionFetcher<Layout> {
    @Override
    public List<Partition<Layout>> fetch(List<String> names) {
        // A reply has values but no names, and servers differ in what they escape.
        Map<List<String>, String> nameOf = new HashMap<>();
        names.forEach(name -> nameOf.put(facts.keys().stored(name), name));
        Table table = facts.definition().table();
        return metastore.partitions(table.getDbName(), table.getTableName(), names).stream()
                .map(found -> {
                    List<String> values = found.getValues().stream()
                            .map(value -> value == null || value.isEmpty() ? PartitionKeys.NULL : value)
                            .toList();
                    return partition(nameOf.getOrDefault(values, values.toString()), found.getSd());
                })
                .toList();
    }

    private Partition<Layout> partition(String name, StorageDescriptor descriptor) {
        String subject = "the partition " + name + " of " + facts.definition().name();
        if (descriptor == null || !descriptor.isSetLocation()) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED, subject + " has no location; set one in Hive, or drop the partition");
        }
        Layout layout = Layout.of(facts.definition().table(), descriptor);
        if (!layout.inputFormat().equals(facts.layout().inputFormat())) {
            Definition.requirePlainInput(subject, layout.inputFormat());
        }
        return new Partition<>(name, descriptor.getLocation(), layout);
    }
}
