package udf;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;

/** Functions on Hive's generic contracts. */
public final class Hive {
    private Hive() {}

    abstract static class OfText extends GenericUDF {
        @Override
        public ObjectInspector initialize(ObjectInspector[] arguments) {
            return PrimitiveObjectInspectorFactory.javaStringObjectInspector;
        }

        @Override
        public String getDisplayString(String[] children) {
            return getClass().getSimpleName();
        }
    }

    /** Counts its calls in a static field. */
    @UDFType(deterministic = false)
    public static final class Ticket extends OfText {
        private static int issued;

        @Override
        public Object evaluate(DeferredObject[] arguments) {
            return String.valueOf(++issued);
        }
    }

    /** Gives the contents of a file, beside the version of a library in another jar. */
    public static final class Lookup extends OfText {
        @Override
        public Object evaluate(DeferredObject[] arguments) throws HiveException {
            try (InputStream file = Lookup.class.getClassLoader().getResourceAsStream("words.txt")) {
                return new String(file.readAllBytes(), StandardCharsets.UTF_8) + new acme.Library().evaluate();
            } catch (IOException e) {
                throw new HiveException(e);
            }
        }
    }

    abstract static class OfNumbers extends GenericUDTF {
        @Override
        public StructObjectInspector initialize(StructObjectInspector arguments) {
            return ObjectInspectorFactory.getStandardStructObjectInspector(
                    List.of("n"), List.of(PrimitiveObjectInspectorFactory.javaLongObjectInspector));
        }
    }

    public static final class Endless extends OfNumbers {
        @Override
        public void process(Object[] arguments) throws HiveException {
            for (long n = 0; ; n++) {
                forward(new Object[] {n});
            }
        }

        @Override
        public void close() {}
    }

    /** Emits only at the end: the number of rows that it saw. */
    public static final class Tally extends OfNumbers {
        private long rows;

        @Override
        public void process(Object[] arguments) {
            rows++;
        }

        @Override
        public void close() throws HiveException {
            forward(new Object[] {rows});
        }
    }
}
