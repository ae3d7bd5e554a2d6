package sunda.hive;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hive.common.FileUtils;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import sunda.hive.read.HiveTypes;
import sunda.hive.read.PartitionValues;
import sunda.spi.ErrorKind;
import sunda.spi.Field;
import sunda.spi.PluginException;
import sunda.spi.TimeUnit;

/** A table's partition columns, which turn a name such as {@code day=2024-01-01/kind=a%2Fb} into values. */
final class PartitionKeys {
    static final String NULL = "__HIVE_DEFAULT_PARTITION__";

    private final List<FieldSchema> columns;
    private final List<Field> fields;

    PartitionKeys(List<FieldSchema> columns, TimeUnit timestampUnit) {
        this.columns = List.copyOf(columns);
        fields = columns.stream()
                .map(column -> HiveTypes.toField(column, timestampUnit))
                .toList();
    }

    List<FieldSchema> columns() {
        return columns;
    }

    List<Field> fields() {
        return fields;
    }

    /** One for each column, without escapes or a CHAR's padding; null for NULL. */
    List<String> texts(String name) {
        List<String> texts = stored(name);
        for (int key = 0; key < texts.size(); key++) {
            String text = texts.get(key);
            texts.set(key, text.equals(NULL) ? null : isChar(key) ? unpadded(text) : text);
        }
        return texts;
    }

    /** The values as the metastore keeps them. */
    List<String> stored(String name) {
        String[] levels = name.split("/", -1);
        if (levels.length != columns.size()) {
            throw misfit(name);
        }
        List<String> texts = new ArrayList<>(levels.length);
        for (int key = 0; key < levels.length; key++) {
            int equals = levels[key].indexOf('=');
            if (equals < 0) {
                throw misfit(name);
            }
            texts.add(FileUtils.unescapePathName(levels[key].substring(equals + 1)));
        }
        return texts;
    }

    /** What a scanner gives for this text. */
    Object value(int key, String text) {
        return PartitionValues.parse(fields.get(key), text);
    }

    private boolean isChar(int key) {
        return columns.get(key).getType().toLowerCase(Locale.ROOT).startsWith("char");
    }

    private static String unpadded(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    private PluginException misfit(String name) {
        return new PluginException(
                ErrorKind.EXTERNAL,
                "the partition '" + name + "' does not fit the partition columns "
                        + fields.stream().map(Field::name).toList()
                        + "; if the table was just replaced, run the query again");
    }
}
