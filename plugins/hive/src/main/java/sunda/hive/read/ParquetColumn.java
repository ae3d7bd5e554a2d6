package sunda.hive.read;

import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.function.UnaryOperator;
import org.apache.parquet.VersionParser;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.PrimitiveType;
import sunda.spi.BatchWriter;
import sunda.spi.ColumnWriter;
import sunda.spi.Type;

/** Copies a column that is neither nested nor repeated, straight from its pages. */
final class ParquetColumn {
    private static final PrimitiveConverter UNUSED = new PrimitiveConverter() {};

    private enum Way {
        INT,
        LONG,
        DOUBLE,
        BYTES,
        BOXED
    }

    private final int slot;
    private final Target target;
    private final ColumnDescriptor descriptor;
    private final PrimitiveType.PrimitiveTypeName physical;
    private final UnaryOperator<Object> convert;
    private final Way way;
    private ColumnReader reader;

    ParquetColumn(Projection.Column column, PrimitiveType stored, ParquetTimes times, ZoneId zone) {
        slot = column.slot();
        target = column.target();
        physical = stored.getPrimitiveTypeName();
        descriptor = new ColumnDescriptor(
                new String[] {stored.getName()},
                stored,
                0,
                stored.isRepetition(PrimitiveType.Repetition.REQUIRED) ? 0 : 1);
        convert = ParquetLeaf.reader(stored, target, times, zone);
        ParquetLeaf leaf = ParquetLeaf.of(stored, times);
        boolean unchanged = leaf.decode() == ParquetLeaf.SAME && leaf.type().equals(target.type());
        boolean bytes = leaf.type().equals(Type.STRING) || leaf.type().equals(Type.BINARY);
        way = switch (physical) {
            case INT32 -> unchanged ? Way.INT : Way.BOXED;
            case INT64 -> unchanged ? Way.LONG : Way.BOXED;
            case DOUBLE -> unchanged ? Way.DOUBLE : Way.BOXED;
            default -> bytes && target.takesBytes() ? Way.BYTES : Way.BOXED;
        };
    }

    boolean holdsBytes() {
        return physical.javaType == Binary.class;
    }

    /** @param writer null if unknown; it selects workarounds for old writers */
    void start(PageReadStore rowGroup, VersionParser.ParsedVersion writer) {
        reader = new ColumnReaderImpl(descriptor, rowGroup.getPageReader(descriptor), UNUSED, writer);
    }

    void copy(BatchWriter batch, int count) {
        ColumnWriter to = batch.column(slot);
        int present = descriptor.getMaxDefinitionLevel();
        for (int row = 0; row < count; row++) {
            if (reader.getCurrentDefinitionLevel() < present) {
                to.appendNull();
            } else {
                switch (way) {
                    case INT -> to.appendLong(reader.getInteger());
                    case LONG -> to.appendLong(reader.getLong());
                    case DOUBLE -> to.appendDouble(reader.getDouble());
                    case BYTES -> appendBytes(reader.getBinary().toByteBuffer(), to);
                    case BOXED -> to.appendObject(convert.apply(boxed()));
                }
            }
            reader.consume();
        }
    }

    private void appendBytes(ByteBuffer value, ColumnWriter to) {
        if (value.hasArray()) {
            target.appendBytes(to, value.array(), value.arrayOffset() + value.position(), value.remaining());
        } else {
            byte[] bytes = new byte[value.remaining()];
            value.get(bytes);
            target.appendBytes(to, bytes, 0, bytes.length);
        }
    }

    private Object boxed() {
        return switch (physical) {
            case BOOLEAN -> reader.getBoolean();
            case INT32 -> reader.getInteger();
            case INT64 -> reader.getLong();
            case FLOAT -> reader.getFloat();
            case DOUBLE -> reader.getDouble();
            default -> reader.getBinary();
        };
    }
}
