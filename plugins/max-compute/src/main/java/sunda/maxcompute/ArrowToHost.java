package sunda.maxcompute;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import sunda.spi.ColumnWriter;

/** Copies the SDK's vectors into the host's columns, buffer by buffer. */
final class ArrowToHost {
    private ArrowToHost() {}

    /** The column's type must be one that {@link ColumnTypes#describes} the vector. */
    static void append(FieldVector vector, int row, int count, ColumnWriter column) {
        if (count == 0) {
            return;
        }
        Objects.checkFromIndexSize(row, count, vector.getValueCount());
        ByteBuffer validity = view(vector.getValidityBuffer());
        if (vector instanceof StructVector) {
            appendChildren(vector, row, count, column);
            column.appendArrow(row, count, validity, null, null);
        } else if (vector instanceof ListVector list) {
            int first = list.getElementStartIndex(row);
            appendChildren(vector, first, list.getElementEndIndex(row + count - 1) - first, column);
            column.appendArrow(row, count, validity, view(vector.getOffsetBuffer()), null);
        } else if (vector instanceof BaseVariableWidthVector) {
            column.appendArrow(row, count, validity, view(vector.getOffsetBuffer()), view(vector.getDataBuffer()));
        } else {
            column.appendArrow(row, count, validity, view(vector.getDataBuffer()), null);
        }
    }

    private static void appendChildren(FieldVector vector, int row, int count, ColumnWriter column) {
        List<FieldVector> children = ColumnTypes.children(vector);
        for (int i = 0; i < children.size(); i++) {
            append(children.get(i), row, count, column.child(i));
        }
    }

    private static ByteBuffer view(ArrowBuf buffer) {
        return buffer.nioBuffer(0, Math.toIntExact(buffer.capacity()));
    }
}
