package sunda.hudi;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.internal.schema.InternalSchema;
import org.apache.hudi.internal.schema.convert.InternalSchemaConverter;
import org.apache.hudi.internal.schema.utils.SerDeHelper;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/**
 * A snapshot's schema.
 *
 * @param history the schemas with field ids, as JSON; null unless the table is written with schema on read
 * @param identified the snapshot's own schema with field ids, as JSON; null likewise
 */
record TableSchema(Schema avro, String identified, String history) {
    static TableSchema of(Snapshot snapshot) {
        HoodieTableConfig config = snapshot.config();
        Map<String, String> entries = snapshot.commits().schemaEntries();
        TableSchemaResolver resolver = new TableSchemaResolver(snapshot.client());
        String identified = entries.get(SerDeHelper.LATEST_SCHEMA);
        Option<InternalSchema> internal = SerDeHelper.fromJson(identified);
        HoodieSchema schema;
        if (internal.isPresent()) {
            schema = InternalSchemaConverter.convert(internal.get(), "record");
        } else if (!entries.isEmpty()) {
            schema = HoodieSchema.parse(entries.get(HoodieCommitMetadata.SCHEMA_KEY));
        } else {
            schema = resolver.getTableSchemaIfPresent(false)
                    .orElseThrow(() -> new PluginException(
                            ErrorKind.NOT_FOUND,
                            snapshot.folder().root() + " has no schema yet; read it after its first commit"));
        }
        schema = HoodieSchemaUtils.removeMetadataFields(schema);
        if (config.populateMetaFields()) {
            // Flink's changelog mode marks deletes in a column that only the data files declare.
            boolean changelog = config.getTableType() == HoodieTableType.MERGE_ON_READ && resolver.hasOperationField();
            schema = HoodieSchemaUtils.addMetadataFields(schema, changelog);
        }
        Schema avro = withDroppedColumns(schema.toAvroSchema(), config);
        return internal.isPresent()
                ? new TableSchema(
                        avro,
                        identified,
                        resolver.getTableHistorySchemaStrFromCommitMetadata().orElse(null))
                : new TableSchema(avro, null, null);
    }

    /** A commit's schema may lack the partition columns that the files lack; then their types are those declared. */
    private static Schema withDroppedColumns(Schema schema, HoodieTableConfig config) {
        if (!config.shouldDropPartitionColumns()) {
            return schema;
        }
        List<Schema.Field> fields = new ArrayList<>(schema.getFields());
        for (String name : config.getPartitionFields().orElse(new String[0])) {
            if (schema.getField(name) == null) {
                Schema type = config.getTableCreateSchema()
                        .map(declared -> declared.toAvroSchema().getField(name))
                        .map(field -> AvroTypes.withoutNull(field.schema()))
                        .orElse(Schema.create(Schema.Type.STRING));
                Schema nullable = Schema.createUnion(Schema.create(Schema.Type.NULL), type);
                fields.add(new Schema.Field(name, nullable, null, Schema.Field.NULL_DEFAULT_VALUE));
            }
        }
        return AvroTypes.record(schema, fields);
    }
}
