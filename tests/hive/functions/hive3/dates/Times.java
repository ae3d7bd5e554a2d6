package dates;

import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.exec.UDAFEvaluator;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.TimestampObjectInspector;

/** Functions on Hive 3's classes for timestamps. */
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
            private TimestampWritableV2 latest;

            @Override
            public void init() {
                latest = null;
            }

            public boolean iterate(TimestampWritableV2 time) {
                if (time != null && (latest == null || time.compareTo(latest) > 0)) {
                    latest = new TimestampWritableV2(time);
                }
                return true;
            }

            public TimestampWritableV2 terminatePartial() {
                return latest;
            }

            public boolean merge(TimestampWritableV2 partial) {
                return iterate(partial);
            }

            public TimestampWritableV2 terminate() {
                return latest;
            }
        }
    }
}
