package sunda.iceberg;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.orc.Reader;
import org.apache.orc.TypeDescription;

/** Iceberg's ORC reader refuses a file that lacks a column with a default, but takes the default as a constant. */
final class OrcDefaults {
    private OrcDefaults() {}

    /** Reads the file's footer only if the schema has a default. */
    static void addMissing(StoredFile file, Schema schema, NameMapping names, Map<Integer, Object> constants)
            throws IOException {
        List<NestedField> withDefault = TypeUtil.indexById(schema.asStruct()).values().stream()
                .filter(field -> field.initialDefault() != null)
                .toList();
        if (withDefault.isEmpty()) {
            return;
        }
        Set<Integer> stored = new HashSet<>();
        try (Reader reader = file.openOrc()) {
            collectIds(reader.getSchema(), names.asMappedFields(), stored);
        }
        for (NestedField field : withDefault) {
            if (!stored.contains(field.fieldId()) && !constants.containsKey(field.fieldId())) {
                constants.put(field.fieldId(), DataSplit.asRowValue(field.type(), field.initialDefault()));
            }
        }
    }

    private static void collectIds(TypeDescription type, MappedFields names, Set<Integer> ids) {
        List<String> childNames = switch (type.getCategory()) {
            case STRUCT -> type.getFieldNames();
            case LIST -> List.of("element");
            case MAP -> List.of("key", "value");
            default -> List.of();
        };
        for (int i = 0; i < childNames.size(); i++) {
            TypeDescription child = type.getChildren().get(i);
            Integer mappedId = names == null ? null : names.id(childNames.get(i));
            MappedField mapped = mappedId == null ? null : names.field(mappedId);
            String id = child.getAttributeValue("iceberg.id");
            ids.add(id == null ? mappedId : Integer.valueOf(id));
            collectIds(child, mapped == null ? null : mapped.nestedMapping(), ids);
        }
    }
}
