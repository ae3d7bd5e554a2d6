package sunda.bootstrap;

import java.util.ArrayList;
import java.util.List;
import sunda.spi.AggregateFunction;
import sunda.spi.Field;
import sunda.spi.Type;
import sunda.spi.internal.NativeBatchReader;
import sunda.spi.internal.NativeBatchWriter;

/** An instance of an aggregate function. Each call replies with the bytes that its states hold, and its quick rows. */
final class AggregateHandle extends FunctionInstance {
    private static final List<Type> STATE = List.of(Type.BINARY);

    private final AggregateFunction function;
    private final FunctionCalls.Binding binding;

    AggregateHandle(FunctionCalls.Binding binding, AggregateFunction function) {
        super(binding.plugin(), function);
        this.function = function;
        this.binding = binding;
    }

    void run(Operation operation, Call call) throws Exception {
        switch (operation) {
            case UPDATE_GROUPS, MERGE_GROUPS -> add(call, operation == Operation.MERGE_GROUPS);
            case OPEN_PARTITION -> openPartition(call);
            default -> emit(operation, call);
        }
        call.reply().number(function.memoryBytes()).number(function.quickRows());
    }

    /** The rows' groups cross as one more column, which the function does not see. */
    private void add(Call call, boolean states) throws Exception {
        List<Type> types = new ArrayList<>(states ? STATE : binding.parameters());
        types.add(Type.INT32);
        NativeBatchReader withGroups = call.input(types);
        int[] groups = new int[withGroups.rowCount()];
        withGroups.column(types.size() - 1).getInts(0, groups, 0, groups.length);
        NativeBatchReader input = call.input(types.subList(0, types.size() - 1));
        if (states) {
            function.merge(input.column(0), groups, call.request().count());
        } else {
            function.update(input, groups, call.request().count());
        }
    }

    private void openPartition(Call call) throws Exception {
        NativeBatchReader input = call.input(binding.parameters());
        function.openPartition(input);
    }

    private void emit(Operation operation, Call call) throws Exception {
        Type type = operation == Operation.EMIT_STATES ? Type.BINARY : binding.result();
        NativeBatchWriter output = call.output(List.of(new Field("result", type)));
        Decoder request = call.request();
        int rows = request.count();
        switch (operation) {
            case EMIT_STATES -> function.emitStates(rows, output.column(0));
            case EMIT_RESULTS -> function.emitResults(rows, output.column(0));
            default -> function.evaluateFrame(request.count(), request.count(), output.column(0));
        }
        output.endRows(rows);
        output.finish();
    }
}
