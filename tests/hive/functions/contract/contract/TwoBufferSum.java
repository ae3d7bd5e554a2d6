package contract;

import java.util.List;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.AbstractGenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.IntObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.LongObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Keeps rows in one class of buffer and partial results in another, as the sketch libraries do. */
public final class TwoBufferSum extends AbstractGenericUDAFResolver {
    @Override
    public GenericUDAFEvaluator getEvaluator(TypeInfo[] arguments) {
        return new Evaluator();
    }

    public static final class Evaluator extends GenericUDAFEvaluator {
        private Mode mode;
        private ObjectInspector input;

        abstract static class Total extends AbstractAggregationBuffer {
            long sum;
        }

        static final class OfRows extends Total {}

        static final class OfPartials extends Total {}

        @Override
        public ObjectInspector init(Mode mode, ObjectInspector[] parameters) throws HiveException {
            super.init(mode, parameters);
            this.mode = mode;
            input = parameters[0];
            return PrimitiveObjectInspectorFactory.javaLongObjectInspector;
        }

        @Override
        public AggregationBuffer getNewAggregationBuffer() {
            return mode == Mode.PARTIAL1 || mode == Mode.COMPLETE ? new OfRows() : new OfPartials();
        }

        @Override
        public void reset(AggregationBuffer buffer) {
            ((Total) buffer).sum = 0;
        }

        @Override
        public void iterate(AggregationBuffer buffer, Object[] parameters) {
            ((OfRows) buffer).sum += ((IntObjectInspector) input).get(parameters[0]);
        }

        @Override
        public void merge(AggregationBuffer buffer, Object partial) {
            ((OfPartials) buffer).sum += ((LongObjectInspector) input).get(partial);
        }

        @Override
        public Object terminatePartial(AggregationBuffer buffer) {
            return sum(buffer, Mode.PARTIAL1, Mode.PARTIAL2);
        }

        @Override
        public Object terminate(AggregationBuffer buffer) {
            return sum(buffer, Mode.COMPLETE, Mode.FINAL);
        }

        private long sum(AggregationBuffer buffer, Mode... allowed) {
            if (!List.of(allowed).contains(mode)) {
                throw new IllegalStateException("Hive never makes this call in the mode " + mode);
            }
            return ((Total) buffer).sum;
        }
    }
}
