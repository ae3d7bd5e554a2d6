package dates;

import java.sql.Timestamp;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.exec.UDAFEvaluator;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.io.TimestampWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.TimestampObjectInspector;

/** Functions on Hive 2's classes for timestamps. */
public final class Times {
    /** Names no class of dates or times itself: only its helper does. */
    public static final class Show extends GenericUDF {
        private ObjectInspector input;

        @Override
        public ObjectInspector initialize(ObjectInspector[] arguments) {
            input = arguments[0];
            return PrimitiveObjectInspectorFactory.javaStringObjectInspector;
        }

        @Override
        public Object evaluate(DeferredObject[] arguments) throws HiveException {
            return Printer.print(input, arguments[0].get());
        }

        @Override
        public String getDisplayString(String[] children) {
            return getStandardDisplayString("show", children);
        }
    }

    static final class Printer {
        static String print(ObjectInspector inspector, Object value) {
            Timestamp time = ((TimestampObjectInspector) inspector).getPrimitiveJavaObject(value);
            return time == null ? null : time.toString();
        }
    }

    public static final class Parse extends UDF {
        public Timestamp evaluate(String text) {
            return text == null ? null : Timestamp.valueOf(text);
        }
    }

    public static final class Latest extends UDAF {
        public static final class Evaluator implements UDAFEvaluator {
            private TimestampWritable latest;

            @Override
            public void init() {
                latest = null;
            }

            public boolean iterate(TimestampWritable time) {
                if (time != null && (latest == null || time.compareTo(latest) > 0)) {
                    latest = new TimestampWritable(time);
                }
                return true;
            }

            public TimestampWritable terminatePartial() {
                return latest;
            }

            public boolean merge(TimestampWritable partial) {
                return iterate(partial);
            }

            public TimestampWritable terminate() {
                return latest;
            }
        }
    }
}
