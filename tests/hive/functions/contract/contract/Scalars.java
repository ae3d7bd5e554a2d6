package contract;

import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.Text;
import org.apache.hive.common.util.HiveVersionInfo;

/** Scalar functions that lean on one part each of Hive's contract. */
public final class Scalars {
    public static final class ReusedText extends UDF {
        private final Text result = new Text();

        public Text evaluate(Text text) {
            result.set(text);
            return result;
        }
    }

    /** Gives its argument as it was known before any row. */
    public static final class Constant extends GenericUDF {
        private String value;

        @Override
        public ObjectInspector initialize(ObjectInspector[] arguments) throws UDFArgumentException {
            if (!(arguments[0] instanceof ConstantObjectInspector constant)) {
                throw new UDFArgumentException("the argument must be a literal");
            }
            value = String.valueOf(constant.getWritableConstantValue());
            return PrimitiveObjectInspectorFactory.javaStringObjectInspector;
        }

        @Override
        public Object evaluate(DeferredObject[] arguments) {
            return value;
        }

        @Override
        public String getDisplayString(String[] children) {
            return getStandardDisplayString("constant", children);
        }
    }

    @UDFType(deterministic = false, stateful = true)
    public static final class Counter extends UDF {
        private int count;

        public int evaluate() {
            return ++count;
        }
    }

    public static final class Refusing extends UDF {
        public int evaluate(int number) {
            throw new IllegalStateException("refused " + number);
        }
    }

    public static final class Release extends UDF {
        public String evaluate() {
            return HiveVersionInfo.getVersion();
        }
    }

    /** Says where a class comes from. */
    public static final class Origin extends UDF {
        public String evaluate(String name) {
            ClassLoader own = getClass().getClassLoader();
            try {
                return Class.forName(name, false, own).getClassLoader() == own ? "own" : "supplied";
            } catch (ClassNotFoundException e) {
                return "missing";
            }
        }
    }
}
