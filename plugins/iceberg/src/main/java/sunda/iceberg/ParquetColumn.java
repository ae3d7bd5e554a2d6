package sunda.iceberg;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.UUIDUtil;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import sunda.spi.ColumnWriter;

/** Copies one column chunk to the host, in runs that lie within a page. */
final class ParquetColumn {
    /** Short enough for a run's values to stay in the processor's cache. */
    private static final int RUN = 1_024;

    private final Type type;
    private final PrimitiveTypeName stored;
    private final ParquetPages pages;
    private final boolean[] nulls = new boolean[RUN];
    private final int[] ints;
    private final long[] longs;
    private final float[] floats;
    private final double[] doubles;
    private int position;
    private int end;

    ParquetColumn(Type type, ColumnDescriptor descriptor, ParquetPages pages) {
        this.type = type;
        this.pages = pages;
        stored = descriptor.getPrimitiveType().getPrimitiveTypeName();
        ints = new int[stored == PrimitiveTypeName.INT32 ? RUN : 0];
        longs = new long[stored == PrimitiveTypeName.INT64 ? RUN : 0];
        floats = new float[stored == PrimitiveTypeName.FLOAT ? RUN : 0];
        doubles = new double[stored == PrimitiveTypeName.DOUBLE ? RUN : 0];
    }

    /** Whether the column is copied by {@link #copyBytes}, and not by {@link #copyNumbers}. */
    boolean hasBytes() {
        return type.typeId() == Type.TypeID.STRING
                || type.typeId() == Type.TypeID.BINARY
                || type.typeId() == Type.TypeID.FIXED;
    }

    /** How many rows can be copied now: at least one. The row group must have a row left. */
    int ready() throws IOException {
        if (position == end) {
            position = 0;
            end = pages.advance(RUN);
            for (int i = 0; i < end; i++) {
                nulls[i] = pages.nextIsNull();
            }
        }
        return end - position;
    }

    /** Copies one row. */
    void copyBytes(ColumnWriter target) {
        if (nulls[position++]) {
            target.appendNull();
        } else {
            pages.copyBytes(target);
        }
    }

    void copyNumbers(ColumnWriter target, int count) {
        int from = position;
        position += count;
        switch (type.typeId()) {
            case BOOLEAN, DECIMAL, UUID -> copyEach(target, from);
            default -> copyInBulk(target, from, count);
        }
    }

    private void copyInBulk(ColumnWriter target, int from, int count) {
        int first = target.size();
        switch (stored) {
            case INT32 -> {
                for (int i = 0; i < count; i++) {
                    ints[i] = nulls[from + i] ? 0 : pages.nextInt();
                }
                target.appendInts(ints, 0, count);
            }
            case INT64 -> {
                for (int i = 0; i < count; i++) {
                    longs[i] = nulls[from + i] ? 0 : pages.nextLong();
                }
                target.appendLongs(longs, 0, count);
            }
            case FLOAT -> {
                for (int i = 0; i < count; i++) {
                    floats[i] = nulls[from + i] ? 0 : pages.nextFloat();
                }
                target.appendFloats(floats, 0, count);
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    doubles[i] = nulls[from + i] ? 0 : pages.nextDouble();
                }
                target.appendDoubles(doubles, 0, count);
            }
        }
        for (int i = 0; i < count; i++) {
            if (nulls[from + i]) {
                target.setNull(first + i);
            }
        }
    }

    private void copyEach(ColumnWriter target, int from) {
        for (int i = from; i < position; i++) {
            if (nulls[i]) {
                target.appendNull();
            } else if (stored == PrimitiveTypeName.BOOLEAN) {
                target.appendBoolean(pages.nextBoolean());
            } else if (stored == PrimitiveTypeName.INT32) {
                target.appendUnscaled(pages.nextInt());
            } else if (stored == PrimitiveTypeName.INT64) {
                target.appendUnscaled(pages.nextLong());
            } else if (type instanceof Types.DecimalType decimal) {
                target.appendDecimal(new BigDecimal(new BigInteger(pages.nextBytes()), decimal.scale()));
            } else {
                target.appendString(UUIDUtil.convert(pages.nextBytes()).toString());
            }
        }
    }
}
