package sunda.udf.hive;

import java.time.ZoneId;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import sunda.spi.ColumnReader;
import sunda.spi.Type;

/** Turns one SQL type's values into what a writable object inspector reads. */
abstract class ArgumentReader {
    final ObjectInspector inspector;

    ArgumentReader(ObjectInspector inspector) {
        this.inspector = inspector;
    }

    ArgumentReader(PrimitiveTypeInfo type) {
        this(PrimitiveObjectInspectorFactory.getPrimitiveWritableObjectInspector(type));
    }

    static ArgumentReader of(Type type, ZoneId zone) {
        return switch (type.kind()) {
            case LIST, MAP, STRUCT -> NestedReaders.of(type, zone);
            default -> PrimitiveReaders.of(type, zone);
        };
    }

    /** A new object for a value as {@link ColumnReader#getObject} gives it, which is not null. */
    abstract Object convert(Object value);

    /** The value of a row that is not null, in an object that the next call may reuse. */
    Object read(ColumnReader column, int row) {
        return convert(column.getObject(row));
    }

    /** The inspector of a literal, given its converted value or null. */
    ObjectInspector constant(Object converted) {
        return PrimitiveObjectInspectorFactory.getPrimitiveWritableConstantObjectInspector(
                ((PrimitiveObjectInspector) inspector).getTypeInfo(), converted);
    }

    final Object convertNullable(Object value) {
        return value == null ? null : convert(value);
    }
}
