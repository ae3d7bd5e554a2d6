package bench.hive;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.udf.generic.AbstractGenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.LongObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.LongWritable;

/** An ordinary Hive aggregate, which the benchmark runs unchanged on Sunda and on Spark. */
@Description(name = "total", value = "_FUNC_(x) - Sums a bigint column")
@SuppressWarnings("deprecation") // Hive's own aggregates use the same deprecated signatures.
public final class SumLongs extends AbstractGenericUDAFResolver {
    @Override
    public GenericUDAFEvaluator getEvaluator(TypeInfo[] arguments) throws SemanticException {
        if (arguments.length != 1 || !arguments[0].equals(TypeInfoFactory.longTypeInfo)) {
            throw new UDFArgumentException("total takes one bigint");
        }
        return new Evaluator();
    }

    public static final class Evaluator extends GenericUDAFEvaluator {
        private final LongWritable result = new LongWritable();
        private transient LongObjectInspector input;

        @AggregationType(estimable = true)
        static final class Total extends AbstractAggregationBuffer {
            boolean empty = true;
            long sum;

            @Override
            public int estimate() {
                return 2 * Long.BYTES;
            }
        }

        @Override
        public ObjectInspector init(Mode mode, ObjectInspector[] parameters) throws HiveException {
            super.init(mode, parameters);
            input = (LongObjectInspector) parameters[0];
            return PrimitiveObjectInspectorFactory.writableLongObjectInspector;
        }

        @Override
        public AggregationBuffer getNewAggregationBuffer() {
            return new Total();
        }

        @Override
        public void reset(AggregationBuffer buffer) {
            Total total = (Total) buffer;
            total.empty = true;
            total.sum = 0;
        }

        @Override
        public void iterate(AggregationBuffer buffer, Object[] parameters) {
            merge(buffer, parameters[0]);
        }

        @Override
        public Object terminatePartial(AggregationBuffer buffer) {
            return terminate(buffer);
        }

        @Override
        public void merge(AggregationBuffer buffer, Object partial) {
            if (partial != null) {
                Total total = (Total) buffer;
                total.empty = false;
                total.sum += input.get(partial);
            }
        }

        @Override
        public Object terminate(AggregationBuffer buffer) {
            Total total = (Total) buffer;
            if (total.empty) {
                return null;
            }
            result.set(total.sum);
            return result;
        }
    }
}
