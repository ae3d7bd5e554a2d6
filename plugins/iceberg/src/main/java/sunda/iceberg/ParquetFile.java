package sunda.iceberg;

import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionParser;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.parquet.ParquetMetricsRowGroupFilter;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** A split of a Parquet file, with its footer read: it knows how the file holds each of the split's columns. */
final class ParquetFile implements Closeable {
    private final Schema schema;
    private final Map<Integer, Object> constants;
    private final Expression filter;
    private final ParquetFileReader reader;
    private final MessageType stored;
    private final Map<Integer, org.apache.parquet.schema.Type> storedById = new HashMap<>();

    ParquetFile(StoredFile file, DataSplit split, Schema schema, Map<Integer, Object> constants) throws IOException {
        this.schema = schema;
        this.constants = constants;
        filter = ExpressionParser.fromJson(split.filter(), schema);
        reader = ParquetFileReader.open(
                new Input(file),
                ParquetReadOptions.builder(new PlainParquetConfiguration())
                        // The default factory parses Hadoop's XML files each time.
                        .withCodecFactory(new CodecFactory(new Configuration(false), 0))
                        .withPageChecksumVerification(true)
                        .withRange(split.start(), split.start() + split.length())
                        .build());
        stored = reader.getFileMetaData().getSchema();
        for (org.apache.parquet.schema.Type column : stored.getFields()) {
            if (column.getId() != null) {
                storedById.put(column.getId().intValue(), column);
            }
        }
        if (split.nameMapping() == null && !schema.columns().isEmpty() && !ParquetSchemaUtil.hasIds(stored)) {
            reader.close();
            // Iceberg would match its columns by position.
            throw new PluginException(
                    ErrorKind.UNSUPPORTED,
                    file.location() + " has no field ids; give the table the property '"
                            + TableProperties.DEFAULT_NAME_MAPPING + "'");
        }
    }

    /** Whether every column is either one value for the whole file, or stored so that it needs no conversion. */
    boolean isColumnar() {
        return schema.columns().stream().allMatch(column -> isConstant(column) || isPlain(column));
    }

    boolean isConstant(NestedField column) {
        boolean added = storedById.size() == stored.getFieldCount() && !storedById.containsKey(column.fieldId());
        return column.type().isPrimitiveType()
                && (constants.containsKey(column.fieldId())
                        || added && (column.isOptional() || column.initialDefault() != null));
    }

    Object constant(NestedField column) {
        return constants.getOrDefault(column.fieldId(), column.initialDefault());
    }

    /** Whether the file has the column just as Iceberg would write it today. */
    private boolean isPlain(NestedField column) {
        org.apache.parquet.schema.Type found = storedById.get(column.fieldId());
        if (found == null
                || !found.isPrimitive()
                || found.isRepetition(org.apache.parquet.schema.Type.Repetition.REPEATED)
                || !column.type().isPrimitiveType()
                || column.type().typeId() == Type.TypeID.UNKNOWN) {
            return false;
        }
        PrimitiveType actual = found.asPrimitiveType();
        PrimitiveType expected = ParquetSchemaUtil.convert(new Schema(column), "table")
                .getType(0)
                .asPrimitiveType();
        return actual.getPrimitiveTypeName() == expected.getPrimitiveTypeName()
                && (actual.getPrimitiveTypeName() != PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
                        || actual.getTypeLength() == expected.getTypeLength())
                && Objects.equals(meaning(actual), meaning(expected));
    }

    private static LogicalTypeAnnotation meaning(PrimitiveType type) {
        LogicalTypeAnnotation annotation = type.getLogicalTypeAnnotation();
        return annotation instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation integer && integer.isSigned()
                ? null
                : annotation;
    }

    /**
     * The tests that the file's statistics can judge. Iceberg would take a missing column for all null, though it may have a
     * default or a partition's value.
     */
    Expression filter() {
        return Pruning.restrict(filter, name -> {
            NestedField column = schema.asStruct().field(name);
            return !isConstant(column) && isPlain(column);
        });
    }

    Predicate<BlockMetaData> rowGroupFilter() {
        ParquetMetricsRowGroupFilter statistics = new ParquetMetricsRowGroupFilter(schema, filter());
        return group -> statistics.shouldRead(stored, group);
    }

    void leaveOutOtherColumns() {
        reader.setRequestedSchema(new MessageType(
                stored.getName(),
                columns().stream()
                        .filter(column -> !isConstant(column))
                        .map(column -> storedById.get(column.fieldId()))
                        .toList()));
    }

    ColumnDescriptor descriptor(NestedField column) {
        return stored.getColumnDescription(
                new String[] {storedById.get(column.fieldId()).getName()});
    }

    List<NestedField> columns() {
        return schema.columns();
    }

    ParquetFileReader reader() {
        return reader;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    private record Input(StoredFile file) implements org.apache.parquet.io.InputFile {
        @Override
        public long getLength() {
            return file.getLength();
        }

        @Override
        public DelegatingSeekableInputStream newStream() {
            SeekableInputStream in = file.newStream();
            return new DelegatingSeekableInputStream(in) {
                @Override
                public long getPos() throws IOException {
                    return in.getPos();
                }

                @Override
                public void seek(long position) throws IOException {
                    in.seek(position);
                }
            };
        }

        @Override
        public String toString() {
            return file.location();
        }
    }
}
