package sunda.hive.read;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.serde2.columnar.BytesRefArrayWritable;
import org.apache.hadoop.hive.serde2.columnar.BytesRefWritable;
import sunda.spi.ErrorKind;
import sunda.spi.Field;
import sunda.spi.PluginException;
import sunda.spi.Type;

/** An RCFile does not say which of two SerDes wrote it, and the wrong one gives wrong numbers. This spots binary cells. */
final class TextCells {
    /** How the binary SerDe writes an empty string. */
    private static final byte EMPTY_STRING = (byte) 0xBF;

    private final List<Field> columns;

    TextCells(List<FieldSchema> columns) {
        this.columns = columns.stream().map(HiveTypes::toField).toList();
    }

    /** The positions of the columns that show the difference best. They are read even if no query wants them. */
    Stream<Integer> telling() {
        return IntStream.range(0, columns.size())
                .filter(i -> !isFreeText(columns.get(i).type()))
                .boxed();
    }

    void check(BytesRefArrayWritable row) throws IOException {
        for (int i = 0; i < Math.min(row.size(), columns.size()); i++) {
            BytesRefWritable cell = row.unCheckedGet(i);
            if (cell.getLength() > 0
                    && isBinary(
                            cell.getData(),
                            cell.getStart(),
                            cell.getLength(),
                            columns.get(i).type())) {
                throw new PluginException(
                        ErrorKind.INVALID_INPUT,
                        "column '" + columns.get(i).name()
                                + "' has binary cells; set the option 'serde' to " + Formats.RC_BINARY_SERDE
                                + ", or to "
                                + Formats.RC_TEXT_SERDE + " if they are text after all");
            }
        }
    }

    private static boolean isFreeText(Type type) {
        return type.kind() == Type.Kind.STRING
                || type.kind() == Type.Kind.BINARY
                || type.kind() == Type.Kind.UNSUPPORTED;
    }

    private static boolean isBinary(byte[] bytes, int start, int length, Type type) {
        if (isFreeText(type)) {
            return length == 1 && bytes[start] == EMPTY_STRING;
        }
        boolean nested = !type.children().isEmpty();
        for (int i = start; i < start + length; i++) {
            // In text, nested values are divided by the bytes from 2 up.
            if (nested ? bytes[i] == 0 || bytes[i] == 1 || bytes[i] == -1 : bytes[i] < ' ') {
                return true;
            }
        }
        return !nested && length == 1 && (bytes[start] < '0' || bytes[start] > '9');
    }
}
