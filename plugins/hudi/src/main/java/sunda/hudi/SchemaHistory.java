package sunda.hudi;

import java.util.Objects;
import java.util.TreeMap;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.internal.schema.InternalSchema;
import org.apache.hudi.internal.schema.utils.SerDeHelper;

/** The schemas with field ids of a table that is written with schema on read. Other tables have none. */
final class SchemaHistory {
    private final Option<InternalSchema> current;
    private final TreeMap<Long, InternalSchema> versions;

    SchemaHistory(Split split) {
        current = SerDeHelper.fromJson(split.identifiedSchema());
        if (current.isPresent() && split.schemaHistory() == null) {
            throw Failures.missing("the schema history in " + split.root() + "/.hoodie/.schema");
        }
        versions = current.isPresent() ? SerDeHelper.parseSchemas(split.schemaHistory()) : new TreeMap<>();
    }

    Option<InternalSchema> current() {
        return current;
    }

    /** Nothing was renamed before the history began, so its first schema serves the files from before. */
    private InternalSchema at(String instant) {
        return Objects.requireNonNullElse(versions.floorEntry(Long.parseLong(instant)), versions.firstEntry())
                .getValue();
    }

    Lineage lineage(String instant) {
        return current.isPresent()
                ? new Lineage(current.get().getRecord(), at(instant).getRecord())
                : Lineage.BY_NAME;
    }
}
