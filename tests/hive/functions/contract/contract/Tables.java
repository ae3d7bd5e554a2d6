package contract;

import java.util.List;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.IntObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;

/** Table functions from an INT to a BIGINT. */
public final class Tables {
    abstract static class Numbers extends GenericUDTF {
        private final Object[] row = new Object[1];
        private IntObjectInspector input;

        /** The signature of Hive 0.x, which many functions still override. */
        @Override
        public StructObjectInspector initialize(ObjectInspector[] arguments) {
            input = (IntObjectInspector) arguments[0];
            return ObjectInspectorFactory.getStandardStructObjectInspector(
                    List.of("number"), List.of(PrimitiveObjectInspectorFactory.javaLongObjectInspector));
        }

        @Override
        public void process(Object[] arguments) throws HiveException {
            expand(input.get(arguments[0]));
        }

        abstract void expand(int argument) throws HiveException;

        void emit(long number) throws HiveException {
            row[0] = number;
            forward(row);
        }

        @Override
        public void close() throws HiveException {}
    }

    public static final class Endless extends Numbers {
        @Override
        void expand(int first) throws HiveException {
            for (long number = first; ; number++) {
                emit(number);
            }
        }
    }

    public static final class EndlessAtClose extends Numbers {
        @Override
        void expand(int argument) {}

        @Override
        public void close() throws HiveException {
            for (long number = 1; ; number++) {
                emit(number);
            }
        }
    }

    /** Emits each argument, and at close 1 up to their sum. */
    public static final class Closing extends Numbers {
        private long sum;

        @Override
        void expand(int argument) throws HiveException {
            sum += argument;
            emit(argument);
        }

        @Override
        public void close() throws HiveException {
            for (long number = 1; number <= sum; number++) {
                emit(number);
            }
        }
    }

    public static final class Failing extends Numbers {
        @Override
        void expand(int count) throws HiveException {
            for (int number = 0; number < count; number++) {
                emit(number);
            }
            throw new HiveException("failed after " + count);
        }
    }

    public static final class Sleeping extends Numbers {
        @Override
        void expand(int seconds) throws HiveException {
            try {
                Thread.sleep(1000L * seconds);
            } catch (InterruptedException e) {
                throw new HiveException(e);
            }
        }
    }
}
