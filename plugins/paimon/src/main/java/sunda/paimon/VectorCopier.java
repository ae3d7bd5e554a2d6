package sunda.paimon;

import java.util.stream.IntStream;
import org.apache.paimon.data.columnar.BytesColumnVector;
import org.apache.paimon.data.columnar.ColumnVector;
import org.apache.paimon.data.columnar.ColumnarRow;
import org.apache.paimon.data.columnar.VectorizedColumnBatch;
import org.apache.paimon.data.columnar.heap.HeapDoubleVector;
import org.apache.paimon.data.columnar.heap.HeapFloatVector;
import org.apache.paimon.data.columnar.heap.HeapIntVector;
import org.apache.paimon.data.columnar.heap.HeapLongVector;
import org.apache.paimon.types.DataTypeRoot;
import sunda.spi.BatchWriter;
import sunda.spi.ColumnWriter;

/** Copies a range of Paimon's vectors. */
final class VectorCopier {
    private final ValueCopier[] values;
    private final int[] variableWidth;
    private final int[] fixedWidth;

    VectorCopier(ValueCopier[] values) {
        this.values = values;
        variableWidth = IntStream.range(0, values.length)
                .filter(i -> !values[i].isFixedWidth())
                .toArray();
        fixedWidth = IntStream.range(0, values.length)
                .filter(i -> values[i].isFixedWidth())
                .toArray();
    }

    /** Copies and ends up to {@code max} rows, fewer if the batch fills, and says how many. */
    int copy(VectorizedColumnBatch vectors, int first, int max, BatchWriter batch, ColumnWriter[] to) {
        ColumnarRow row = new ColumnarRow(vectors);
        int count = variableWidth.length == 0 ? max : copyVariableWidth(row, first, max, batch, to);
        for (int column : fixedWidth) {
            ColumnVector vector = vectors.columns[column];
            if (appendArray(vector, values[column].root(), first, count, to[column])) {
                markNulls(vector, first, count, to[column]);
            } else {
                copyEach(row, column, first, count, to[column]);
            }
        }
        batch.endRows(count);
        return count;
    }

    /** Goes row by row, so that large values end the batch at its limit of bytes. */
    private int copyVariableWidth(ColumnarRow row, int first, int max, BatchWriter batch, ColumnWriter[] to) {
        ColumnVector[] vectors = row.batch().columns;
        int count = 0;
        for (; count < max && !batch.isFull(); count++) {
            int index = first + count;
            for (int column : variableWidth) {
                ColumnVector vector = vectors[column];
                if (vector.isNullAt(index)) {
                    to[column].appendNull();
                } else if (values[column].isBytes()) {
                    BytesColumnVector.Bytes bytes = ((BytesColumnVector) vector).getBytes(index);
                    to[column].appendBytes(bytes.data, bytes.offset, bytes.len);
                } else {
                    row.setRowId(index);
                    values[column].copy(row, column, to[column]);
                }
            }
        }
        return count;
    }

    /** False when the vector has no array in the column's layout. */
    private static boolean appendArray(ColumnVector vector, DataTypeRoot root, int first, int count, ColumnWriter to) {
        if (vector instanceof HeapIntVector ints
                && !ints.hasDictionary()
                && (root == DataTypeRoot.INTEGER || root == DataTypeRoot.DATE)) {
            to.appendInts(ints.vector, first, count);
        } else if (vector instanceof HeapLongVector longs && !longs.hasDictionary() && root == DataTypeRoot.BIGINT) {
            to.appendLongs(longs.vector, first, count);
        } else if (vector instanceof HeapDoubleVector doubles
                && !doubles.hasDictionary()
                && root == DataTypeRoot.DOUBLE) {
            to.appendDoubles(doubles.vector, first, count);
        } else if (vector instanceof HeapFloatVector floats && !floats.hasDictionary() && root == DataTypeRoot.FLOAT) {
            to.appendFloats(floats.vector, first, count);
        } else {
            return false;
        }
        return true;
    }

    private static void markNulls(ColumnVector vector, int first, int count, ColumnWriter to) {
        int start = to.size() - count;
        for (int i = 0; i < count; i++) {
            if (vector.isNullAt(first + i)) {
                to.setNull(start + i);
            }
        }
    }

    private void copyEach(ColumnarRow row, int column, int first, int count, ColumnWriter to) {
        ValueCopier copier = values[column];
        for (int i = first; i < first + count; i++) {
            row.setRowId(i);
            copier.copy(row, column, to);
        }
    }
}
