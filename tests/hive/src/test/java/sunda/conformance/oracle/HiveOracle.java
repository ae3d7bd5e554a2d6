package sunda.conformance.oracle;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluator;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluatorFactory;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import sunda.conformance.Column;
import sunda.conformance.Input;
import sunda.conformance.Oracle;

/** Evaluates with Hive's registry and expression evaluators, as its operators do. It links on Hive 2 and on Hive 4. */
@SuppressWarnings("deprecation") // Hive deprecates AggregationBuffer, which its evaluators still take.
public final class HiveOracle implements Oracle {
    /** The form in which a partial result reaches a reducer. */
    private static final ObjectInspectorUtils.ObjectInspectorCopyOption SHUFFLED =
            ObjectInspectorUtils.ObjectInspectorCopyOption.WRITABLE;

    private final SessionState session;

    public HiveOracle(Path scratch) {
        HiveConf settings = new HiveConf();
        settings.set("hive.downloaded.resources.dir", scratch.toString());
        session = new SessionState(settings);
    }

    @Override
    public String symbol(String name) throws HiveException {
        SessionState.setCurrentSessionState(session);
        return FunctionRegistry.getFunctionInfo(name).getFunctionClass().getName();
    }

    @Override
    public Answer<List<Object>> scalar(String name, Input input) throws HiveException {
        SessionState.setCurrentSessionState(session);
        List<ExprNodeDesc> children = new ArrayList<>();
        for (Column column : input.columns()) {
            TypeInfo type = HiveValues.typeInfo(column.type());
            children.add(
                    column.literal()
                            ? new ExprNodeConstantDesc(type, HiveValues.javaObject(column.type(), column.get(0)))
                            : new ExprNodeColumnDesc(type, "c" + children.size(), "t", false));
        }
        GenericUDF function = FunctionRegistry.getFunctionInfo(name).getGenericUDF();
        ExprNodeEvaluator<?> evaluator =
                ExprNodeEvaluatorFactory.get(ExprNodeGenericFuncDesc.newInstance(function, children));
        ObjectInspector output = evaluator.initialize(rowInspector(input));
        List<Object> results = new ArrayList<>();
        for (int row = 0; row < input.rowCount(); row++) {
            results.add(HiveValues.read(output, evaluator.evaluate(row(input, row))));
        }
        return new Answer<>(HiveValues.type(output), results);
    }

    @Override
    public Answer<Object> complete(String name, Input input, List<Integer> rows) throws HiveException {
        GenericUDAFEvaluator evaluator = evaluator(name, input);
        ObjectInspector output = evaluator.init(Mode.COMPLETE, inspectors(input).toArray(ObjectInspector[]::new));
        return answer(output, aggregate(evaluator, rows(input, rows)));
    }

    @Override
    public Answer<Object> merged(String name, Input input, List<List<Integer>> parts) throws HiveException {
        ObjectInspector partial = null;
        List<Object[]> partials = new ArrayList<>();
        for (List<Integer> part : parts) {
            GenericUDAFEvaluator evaluator = evaluator(name, input);
            partial = evaluator.init(Mode.PARTIAL1, inspectors(input).toArray(ObjectInspector[]::new));
            Object value = aggregate(evaluator, rows(input, part));
            partials.add(new Object[] {ObjectInspectorUtils.copyToStandardObject(value, partial, SHUFFLED)});
        }
        GenericUDAFEvaluator evaluator = evaluator(name, input);
        ObjectInspector[] shuffled = {ObjectInspectorUtils.getStandardObjectInspector(partial, SHUFFLED)};
        ObjectInspector output = evaluator.init(Mode.FINAL, shuffled);
        return answer(output, aggregate(evaluator, partials));
    }

    @Override
    public Answer<List<List<Object>>> table(String name, Input input) throws HiveException {
        SessionState.setCurrentSessionState(session);
        GenericUDTF function = FunctionRegistry.getFunctionInfo(name).getGenericUDTF();
        StructObjectInspector output = function.initialize(rowInspector(input));
        List<List<Object>> results = new ArrayList<>();
        for (int row = 0; row < input.rowCount(); row++) {
            collect(function, output, row, results);
            function.process(row(input, row));
        }
        collect(function, output, -1, results);
        function.close();
        return new Answer<>(HiveValues.type(output), results);
    }

    private static void collect(GenericUDTF function, ObjectInspector output, int row, List<List<Object>> results) {
        function.setCollector(value -> {
            List<Object> result = new ArrayList<>(List.of(row));
            result.addAll((List<?>) HiveValues.read(output, value));
            results.add(result);
        });
    }

    private GenericUDAFEvaluator evaluator(String name, Input input) throws HiveException {
        SessionState.setCurrentSessionState(session);
        return FunctionRegistry.getGenericUDAFEvaluator(
                name, inspectors(input), false, input.columns().isEmpty());
    }

    private static Object aggregate(GenericUDAFEvaluator evaluator, List<Object[]> rows) throws HiveException {
        GenericUDAFEvaluator.AggregationBuffer buffer = evaluator.getNewAggregationBuffer();
        for (Object[] row : rows) {
            evaluator.aggregate(buffer, row);
        }
        return evaluator.evaluate(buffer);
    }

    private static Answer<Object> answer(ObjectInspector output, Object value) {
        return new Answer<>(HiveValues.type(output), HiveValues.read(output, value));
    }

    private static List<ObjectInspector> inspectors(Input input) {
        return input.columns().stream().map(HiveValues::inspector).toList();
    }

    private static StructObjectInspector rowInspector(Input input) {
        List<String> names = new ArrayList<>();
        input.columns().forEach(column -> names.add("c" + names.size()));
        return ObjectInspectorFactory.getStandardStructObjectInspector(names, inspectors(input));
    }

    private static List<Object[]> rows(Input input, List<Integer> rows) {
        return rows.stream().map(row -> row(input, row)).toList();
    }

    private static Object[] row(Input input, int row) {
        return input.columns().stream()
                .map(column -> HiveValues.writable(column.type(), column.get(row)))
                .toArray();
    }
}
