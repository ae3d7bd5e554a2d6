package sunda.hudi;

import java.util.HashMap;
import java.util.Map;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Gathers what merging a snapshot's logs depends on, and refuses rules that need code that is not here. */
final class MergeRules {
    private MergeRules() {}

    static Split.Merge of(Snapshot snapshot) {
        HoodieTableConfig config = snapshot.config();
        String payload = config.getPayloadClass();
        try {
            Class.forName(payload, false, MergeRules.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError e) {
            throw refused(snapshot, "the payload class " + payload);
        }
        String strategy = config.getRecordMergeStrategyId();
        if (strategy != null && !HoodieTableConfig.BUILTIN_MERGE_STRATEGIES.contains(strategy)) {
            throw refused(snapshot, "the custom merge strategy " + strategy);
        }
        Map<String, String> properties = new HashMap<>(config.propsMap());
        properties
                .keySet()
                .removeIf(key -> !key.startsWith("hoodie.") || key.equals(HoodieTableConfig.CREATE_SCHEMA.key()));
        return new Split.Merge(
                properties,
                snapshot.visible()
                        .getInstantsAsStream()
                        .map(HoodieInstant::requestedTime)
                        .toList(),
                snapshot.unbrokenFrom());
    }

    private static PluginException refused(Snapshot snapshot, String what) {
        return new PluginException(
                ErrorKind.UNSUPPORTED,
                snapshot.folder().root() + " merges its log files with " + what
                        + ", which this plugin does not have; compact the table, or read it as read-optimized");
    }
}
