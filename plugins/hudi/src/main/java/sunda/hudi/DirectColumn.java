package sunda.hudi;

import java.util.Optional;
import org.apache.parquet.VersionParser;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import sunda.spi.ColumnWriter;
import sunda.spi.Type;

/** Copies a flat Parquet column whose values need no conversion. */
final class DirectColumn {
    private static final PrimitiveConverter UNUSED = new PrimitiveConverter() {};

    private enum Form {
        BOOLEAN,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        BYTES,
        INT_DECIMAL,
        LONG_DECIMAL,
        BYTES_DECIMAL
    }

    private final int index;
    private final ColumnDescriptor descriptor;
    private final int present;
    private final Form form;
    private ColumnReader reader;

    private DirectColumn(int index, ColumnDescriptor descriptor, Form form) {
        this.index = index;
        this.descriptor = descriptor;
        this.form = form;
        present = descriptor.getMaxDefinitionLevel();
    }

    static Optional<DirectColumn> of(Rows.Column column, org.apache.parquet.schema.Type stored, MessageType file) {
        if (!stored.isPrimitive() || stored.isRepetition(org.apache.parquet.schema.Type.Repetition.REPEATED)) {
            return Optional.empty();
        }
        return Optional.ofNullable(form(stored.asPrimitiveType(), column.type()))
                .map(form -> new DirectColumn(
                        column.index(), file.getColumnDescription(new String[] {stored.getName()}), form));
    }

    private static Form form(PrimitiveType stored, Type type) {
        Type.Kind kind = type.kind();
        LogicalTypeAnnotation annotation = stored.getLogicalTypeAnnotation();
        if (annotation instanceof DecimalLogicalTypeAnnotation decimal) {
            if (type.precision() == 0 || type.scale() != decimal.getScale()) {
                return null;
            }
            return switch (stored.getPrimitiveTypeName()) {
                case INT32 -> Form.INT_DECIMAL;
                case INT64 -> Form.LONG_DECIMAL;
                default -> Form.BYTES_DECIMAL;
            };
        }
        if (annotation instanceof TimestampLogicalTypeAnnotation timestamp) {
            return ParquetValues.unit(timestamp) == type.unit() ? Form.LONG : null;
        }
        return switch (stored.getPrimitiveTypeName()) {
            case BOOLEAN -> kind == Type.Kind.BOOLEAN ? Form.BOOLEAN : null;
            case INT32 ->
                kind == Type.Kind.INT32 || kind == Type.Kind.INT64 || kind == Type.Kind.DATE ? Form.INT : null;
            case INT64 -> kind == Type.Kind.INT64 || kind == Type.Kind.TIMESTAMP ? Form.LONG : null;
            case FLOAT -> kind == Type.Kind.FLOAT32 ? Form.FLOAT : null;
            case DOUBLE -> kind == Type.Kind.FLOAT64 ? Form.DOUBLE : null;
            case BINARY -> kind == Type.Kind.STRING || kind == Type.Kind.BINARY ? Form.BYTES : null;
            default -> null;
        };
    }

    ColumnDescriptor descriptor() {
        return descriptor;
    }

    void start(PageReadStore pages, VersionParser.ParsedVersion writer) {
        reader = new ColumnReaderImpl(descriptor, pages.getPageReader(descriptor), UNUSED, writer);
    }

    void copyNext(ColumnWriter[] writers) {
        ColumnWriter writer = writers[index];
        if (reader.getCurrentDefinitionLevel() < present) {
            writer.appendNull();
        } else {
            switch (form) {
                case BOOLEAN -> writer.appendBoolean(reader.getBoolean());
                case INT -> writer.appendLong(reader.getInteger());
                case LONG -> writer.appendLong(reader.getLong());
                case FLOAT -> writer.appendFloat(reader.getFloat());
                case DOUBLE -> writer.appendDouble(reader.getDouble());
                case BYTES -> RecordCopier.appendBytes(reader.getBinary().toByteBuffer(), writer);
                case INT_DECIMAL -> writer.appendUnscaled(reader.getInteger());
                case LONG_DECIMAL -> writer.appendUnscaled(reader.getLong());
                case BYTES_DECIMAL ->
                    RecordCopier.appendDecimal(reader.getBinary().toByteBuffer(), writer);
            }
        }
        reader.consume();
    }
}
