package sunda.bootstrap;

import java.util.ArrayList;
import java.util.List;
import sunda.spi.Field;
import sunda.spi.TableFunction;
import sunda.spi.Type;
import sunda.spi.internal.NativeBatchReader;
import sunda.spi.internal.NativeBatchWriter;

/** An instance of a table function. */
final class TableHandle extends FunctionInstance {
    private final TableFunction function;
    private final List<Type> parameters;
    private final List<Field> columns = new ArrayList<>();

    TableHandle(FunctionCalls.Binding binding, TableFunction function) {
        super(binding.plugin(), function);
        this.function = function;
        parameters = binding.parameters();
        columns.add(new Field("input_row", Type.INT32, false));
        columns.addAll(binding.result().children());
    }

    /** Replies whether it is done: with the input if the call has one, and otherwise with its closing rows. */
    void expand(Call call) throws Exception {
        NativeBatchReader input = call.request().flag() ? call.input(parameters) : null;
        NativeBatchWriter output = call.output(columns);
        boolean done = input == null ? function.finish(output) : function.process(input, output);
        output.finish();
        call.reply().flag(done);
    }
}
