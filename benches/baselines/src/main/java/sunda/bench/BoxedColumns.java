package sunda.bench;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import sunda.spi.ColumnReader;
import sunda.spi.ColumnWriter;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.Type;
import sunda.spi.internal.Memory;
import sunda.spi.internal.NativeColumnReader;

/** Whole columns to and from arrays of wrappers, with one bulk copy each way. */
final class BoxedColumns {
    private static final Map<Type, Class<?>> CLASSES = Map.of(
            Type.INT32, Integer.class, Type.INT64, Long.class, Type.FLOAT64, Double.class, Type.STRING, String.class);

    private BoxedColumns() {}

    static Class<?> classOf(Type type) {
        if (!CLASSES.containsKey(type)) {
            throw unsupported(type);
        }
        return CLASSES.get(type);
    }

    static Type typeOf(Class<?> wrapper) {
        return CLASSES.keySet().stream()
                .filter(type -> CLASSES.get(type) == wrapper)
                .findFirst()
                .orElseThrow(() -> unsupported(wrapper));
    }

    private static PluginException unsupported(Object type) {
        return new PluginException(
                ErrorKind.UNSUPPORTED, "the baselines lack " + type + "; use INT, BIGINT, DOUBLE or STRING");
    }

    /** With {@code bulkStrings}, all of a column's bytes are copied at once, and otherwise each value's. */
    static Object[] box(ColumnReader column, int rows, boolean bulkStrings) {
        boolean[] nulls = nulls((NativeColumnReader) column, rows);
        return switch (column.type().kind()) {
            case INT32 -> boxInts(column, nulls);
            case INT64 -> boxLongs(column, nulls);
            case FLOAT64 -> boxDoubles(column, nulls);
            default ->
                bulkStrings && !column.isConstant()
                        ? boxStringsInBulk((NativeColumnReader) column, nulls)
                        : boxStrings(column, nulls);
        };
    }

    /** The originals copy a byte a row; visiting only the clear bits costs about as little. */
    private static boolean[] nulls(NativeColumnReader column, int rows) {
        boolean[] nulls = new boolean[rows];
        long validity = column.validityAddress();
        for (int first = 0; validity != 0 && first < rows; first += 64) {
            long clear = column.isConstant() ? column.isNull(0) ? -1 : 0 : ~Memory.getLong(validity + first / 8);
            for (; clear != 0; clear &= clear - 1) {
                int row = first + Long.numberOfTrailingZeros(clear);
                if (row < rows) {
                    nulls[row] = true;
                }
            }
        }
        return nulls;
    }

    private static Integer[] boxInts(ColumnReader column, boolean[] nulls) {
        int[] values = new int[nulls.length];
        column.getInts(0, values, 0, values.length);
        Integer[] boxed = new Integer[values.length];
        for (int i = 0; i < values.length; i++) {
            if (!nulls[i]) {
                boxed[i] = values[i];
            }
        }
        return boxed;
    }

    private static Long[] boxLongs(ColumnReader column, boolean[] nulls) {
        long[] values = new long[nulls.length];
        column.getLongs(0, values, 0, values.length);
        Long[] boxed = new Long[values.length];
        for (int i = 0; i < values.length; i++) {
            if (!nulls[i]) {
                boxed[i] = values[i];
            }
        }
        return boxed;
    }

    private static Double[] boxDoubles(ColumnReader column, boolean[] nulls) {
        double[] values = new double[nulls.length];
        column.getDoubles(0, values, 0, values.length);
        Double[] boxed = new Double[values.length];
        for (int i = 0; i < values.length; i++) {
            if (!nulls[i]) {
                boxed[i] = values[i];
            }
        }
        return boxed;
    }

    private static String[] boxStrings(ColumnReader column, boolean[] nulls) {
        String[] boxed = new String[nulls.length];
        for (int i = 0; i < boxed.length; i++) {
            if (!nulls[i]) {
                boxed[i] = new String(column.getBytes(i), StandardCharsets.UTF_8);
            }
        }
        return boxed;
    }

    private static String[] boxStringsInBulk(NativeColumnReader column, boolean[] nulls) {
        int[] offsets = new int[nulls.length + 1];
        Memory.copyToArray(column.valuesAddress(), offsets, 0, 4L * offsets.length);
        byte[] bytes = new byte[offsets[nulls.length] - offsets[0]];
        Memory.copyToArray(column.dataAddress() + offsets[0], bytes, 0, bytes.length);
        String[] boxed = new String[nulls.length];
        for (int i = 0; i < boxed.length; i++) {
            if (!nulls[i]) {
                boxed[i] =
                        new String(bytes, offsets[i] - offsets[0], offsets[i + 1] - offsets[i], StandardCharsets.UTF_8);
            }
        }
        return boxed;
    }

    static void unbox(Object[] boxed, ColumnWriter column) {
        if (boxed instanceof String[] strings) {
            unboxStrings(strings, column);
            return;
        }
        int start = column.size();
        int[] nullRows = new int[boxed.length];
        int nullCount;
        if (boxed instanceof Long[] longs) {
            nullCount = unboxLongs(longs, column, nullRows);
        } else if (boxed instanceof Double[] doubles) {
            nullCount = unboxDoubles(doubles, column, nullRows);
        } else {
            nullCount = unboxInts((Integer[]) boxed, column, nullRows);
        }
        for (int i = 0; i < nullCount; i++) {
            column.setNull(start + nullRows[i]);
        }
    }

    private static int unboxInts(Integer[] boxed, ColumnWriter column, int[] nullRows) {
        int[] values = new int[boxed.length];
        int nullCount = 0;
        for (int i = 0; i < values.length; i++) {
            if (boxed[i] == null) {
                nullRows[nullCount++] = i;
            } else {
                values[i] = boxed[i];
            }
        }
        column.appendInts(values, 0, values.length);
        return nullCount;
    }

    private static int unboxLongs(Long[] boxed, ColumnWriter column, int[] nullRows) {
        long[] values = new long[boxed.length];
        int nullCount = 0;
        for (int i = 0; i < values.length; i++) {
            if (boxed[i] == null) {
                nullRows[nullCount++] = i;
            } else {
                values[i] = boxed[i];
            }
        }
        column.appendLongs(values, 0, values.length);
        return nullCount;
    }

    private static int unboxDoubles(Double[] boxed, ColumnWriter column, int[] nullRows) {
        double[] values = new double[boxed.length];
        int nullCount = 0;
        for (int i = 0; i < values.length; i++) {
            if (boxed[i] == null) {
                nullRows[nullCount++] = i;
            } else {
                values[i] = boxed[i];
            }
        }
        column.appendDoubles(values, 0, values.length);
        return nullCount;
    }

    private static void unboxStrings(String[] boxed, ColumnWriter column) {
        for (String value : boxed) {
            if (value == null) {
                column.appendNull();
            } else {
                byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
                column.appendBytes(bytes, 0, bytes.length);
            }
        }
    }
}
