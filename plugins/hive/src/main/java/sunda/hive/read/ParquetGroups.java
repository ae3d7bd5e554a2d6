package sunda.hive.read;

import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.Type.Repetition;
import sunda.spi.Field;
import sunda.spi.Type;

/** Parquet's rules for lists and maps, with the forms that older writers used. */
final class ParquetGroups {
    private ParquetGroups() {}

    static boolean isList(GroupType group) {
        return group.getLogicalTypeAnnotation() instanceof ListLogicalTypeAnnotation && hasOneRepeated(group);
    }

    static boolean isMap(GroupType group) {
        LogicalTypeAnnotation logical = group.getLogicalTypeAnnotation();
        return (logical instanceof MapLogicalTypeAnnotation || logical instanceof MapKeyValueTypeAnnotation)
                && hasOneRepeated(group)
                && group.getType(0) instanceof GroupType entry
                && entry.getFieldCount() == 2;
    }

    private static boolean hasOneRepeated(GroupType group) {
        return group.getFieldCount() == 1 && group.getType(0).isRepetition(Repetition.REPEATED);
    }

    /** Whether a list's repeated field only wraps the element, rather than being it. */
    static boolean wrapsElement(GroupType list) {
        return list.getType(0) instanceof GroupType repeated
                && repeated.getFieldCount() == 1
                && !hasOneRepeated(repeated)
                && !repeated.getName().equals("array")
                && !repeated.getName().equals(list.getName() + "_tuple");
    }

    static List<String> names(GroupType group) {
        List<String> names = new ArrayList<>();
        group.getFields().forEach(field -> names.add(field.getName()));
        return names;
    }

    /** The type of a column or member. One that is itself repeated is a list. */
    static Type fieldType(org.apache.parquet.schema.Type stored, ParquetTimes times) {
        return stored.isRepetition(Repetition.REPEATED)
                ? Type.list(valueType(stored, times))
                : valueType(stored, times);
    }

    private static Type valueType(org.apache.parquet.schema.Type stored, ParquetTimes times) {
        if (!(stored instanceof GroupType group)) {
            return ParquetLeaf.of(stored.asPrimitiveType(), times).type();
        } else if (isList(group)) {
            return Type.list(valueType(
                    wrapsElement(group) ? group.getType(0).asGroupType().getType(0) : group.getType(0), times));
        } else if (isMap(group)) {
            GroupType entry = group.getType(0).asGroupType();
            return Type.map(fieldType(entry.getType(0), times), fieldType(entry.getType(1), times));
        }
        return Type.struct(group.getFields().stream()
                .map(member -> new Field(member.getName(), fieldType(member, times)))
                .toList());
    }
}
