package sunda.udf.hive;

import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import sunda.spi.ColumnWriter;
import sunda.spi.Type;

/** Appends a struct's members, by position: to a struct's children, or to a table function's columns. */
final class StructWriter {
    private final StructObjectInspector inspector;
    private final StructField[] members;
    private final ResultWriter[] writers;

    StructWriter(StructObjectInspector inspector, Type type) {
        this.inspector = inspector;
        members = inspector.getAllStructFieldRefs().toArray(new StructField[0]);
        writers = new ResultWriter[members.length];
        for (int i = 0; i < members.length; i++) {
            writers[i] = ResultWriters.of(
                    members[i].getFieldObjectInspector(), type.children().get(i).type());
        }
    }

    int count() {
        return members.length;
    }

    void write(int member, ColumnWriter column, Object struct) {
        writers[member].write(column, struct == null ? null : inspector.getStructFieldData(struct, members[member]));
    }
}
