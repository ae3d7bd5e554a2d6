package dates;

import java.sql.Date;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.io.DateWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.DateObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;

/** Functions on Hive 2's classes for dates. */
public final class Dates {
    public static final class Show extends GenericUDF {
        private DateObjectInspector input;

        @Override
        public ObjectInspector initialize(ObjectInspector[] arguments) {
            input = (DateObjectInspector) arguments[0];
            return PrimitiveObjectInspectorFactory.javaStringObjectInspector;
        }

        @Override
        public Object evaluate(DeferredObject[] arguments) throws HiveException {
            Date date = input.getPrimitiveJavaObject(arguments[0].get());
            return date == null ? null : date.toString();
        }

        @Override
        public String getDisplayString(String[] children) {
            return getStandardDisplayString("show", children);
        }
    }

    public static final class Parse extends UDF {
        public Date evaluate(String text) {
            return text == null ? null : Date.valueOf(text);
        }
    }

    public static final class Next extends UDF {
        public DateWritable evaluate(DateWritable date) {
            return date == null ? null : new DateWritable(date.getDays() + 1);
        }
    }

    /** Emits a day and the one after it. */
    public static final class Pair extends GenericUDTF {
        private DateObjectInspector input;

        @Override
        public StructObjectInspector initialize(StructObjectInspector arguments) {
            input = (DateObjectInspector)
                    arguments.getAllStructFieldRefs().get(0).getFieldObjectInspector();
            return ObjectInspectorFactory.getStandardStructObjectInspector(
                    List.of("day"), List.of(PrimitiveObjectInspectorFactory.writableDateObjectInspector));
        }

        @Override
        public void process(Object[] arguments) throws HiveException {
            int days = input.getPrimitiveWritableObject(arguments[0]).getDays();
            forward(new Object[] {new DateWritable(days)});
            forward(new Object[] {new DateWritable(days + 1)});
        }

        @Override
        public void close() {}
    }
}
