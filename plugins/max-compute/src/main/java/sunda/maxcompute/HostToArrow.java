package sunda.maxcompute;

import com.aliyun.odps.type.AbstractCharTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import sunda.spi.ColumnReader;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Fills one of the SDK's vectors from a column of the host's, and refuses what MaxCompute would alter. */
final class HostToArrow {
    private final String name;
    private final TypeInfo type;
    private final FieldVector vector;
    private final ColumnReader column;
    private final List<HostToArrow> children = new ArrayList<>();

    /** The vector must be empty. */
    HostToArrow(String name, TypeInfo type, FieldVector vector, ColumnReader column) {
        this.name = name;
        this.type = type;
        this.vector = vector;
        this.column = column;
        List<TypeInfo> childTypes = ColumnTypes.children(type);
        for (int i = 0; i < childTypes.size(); i++) {
            children.add(new HostToArrow(
                    name, childTypes.get(i), ColumnTypes.children(vector).get(i), column.child(i)));
        }
    }

    /** Slots are filled in order. One that is left out is null. */
    void copy(int row, int slot) {
        if (column.isNull(row)) {
            if (!vector.getField().isNullable()) {
                throw invalid("it is NOT NULL, and was given a null");
            }
            return;
        }
        switch (column.type().kind()) {
            case BOOLEAN -> ((BitVector) vector).setSafe(slot, column.getBoolean(row) ? 1 : 0);
            case INT8, INT16, INT32, INT64 ->
                ((BaseIntVector) vector).setWithPossibleTruncate(slot, column.getLong(row));
            case FLOAT32 -> ((Float4Vector) vector).setSafe(slot, column.getFloat(row));
            case FLOAT64 -> ((Float8Vector) vector).setSafe(slot, column.getDouble(row));
            case DECIMAL128 -> ((DecimalVector) vector).setSafe(slot, column.getDecimal(row));
            case DATE -> ((DateDayVector) vector).setSafe(slot, (int) column.getLong(row));
            case TIMESTAMP, TIMESTAMP_TZ -> ((TimeStampVector) vector).setSafe(slot, column.getLong(row));
            case STRING, BINARY -> copyBytes(row, slot);
            case LIST, MAP -> copyElements(row, slot);
            case STRUCT -> {
                ((StructVector) vector).setIndexDefined(slot);
                children.forEach(member -> member.copy(row, slot));
            }
            default -> throw invalid(column.type() + " cannot be written");
        }
    }

    private void copyBytes(int row, int slot) {
        byte[] bytes = column.getBytes(row);
        if (type instanceof AbstractCharTypeInfo bounded && bytes.length > bounded.getLength()) {
            long length = column.getString(row).codePoints().count();
            if (length > bounded.getLength()) {
                throw invalid("a string of " + length + " characters does not fit " + type.getTypeName());
            }
        }
        ((BaseVariableWidthVector) vector).setSafe(slot, bytes);
    }

    private void copyElements(int row, int slot) {
        ListVector list = (ListVector) vector;
        int first = list.startNewValue(slot);
        int start = column.getStart(row);
        int length = column.getLength(row);
        for (int i = 0; i < length; i++) {
            if (list instanceof MapVector) {
                ((StructVector) list.getDataVector()).setIndexDefined(first + i);
            }
            for (HostToArrow child : children) {
                child.copy(start + i, first + i);
            }
        }
        list.endValue(slot, length);
    }

    private PluginException invalid(String problem) {
        return new PluginException(ErrorKind.INVALID_VALUE, "column " + name + ": " + problem);
    }
}
