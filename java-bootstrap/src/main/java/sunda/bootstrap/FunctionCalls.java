package sunda.bootstrap;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import sunda.spi.BoundFunction;
import sunda.spi.FunctionCall;
import sunda.spi.FunctionCode;
import sunda.spi.FunctionFactory;
import sunda.spi.ScalarFunction;
import sunda.spi.Type;

/** Loading a function, binding it to types, and making its instances. */
final class FunctionCalls {
    /** Keeps the types that Rust was told, so that both sides lay batches out alike whatever the plugin says later. */
    record Binding(LoadedPlugin plugin, BoundFunction function, List<Type> parameters, Type result, boolean catches)
            implements Handle {
        @Override
        public void close() throws IOException {
            function.close();
        }
    }

    /** {@code src/function/binding.rs} has this setting too. */
    private static final String TRY = "sunda.try";

    private FunctionCalls() {}

    static void load(Call call) throws Exception {
        FunctionFactory factory = call.plugin().factory(call.request().text(), FunctionFactory.class);
        FunctionCode code = factory.load(call.request().properties());
        call.created(new ResourceHandle(call.plugin(), code));
        call.reply().count(code.kind().ordinal()).properties(code.inferredProperties());
    }

    static void renew(Call call) throws Exception {
        call.resource(FunctionCode.class).stopped();
    }

    static void bind(Call call) throws Exception {
        Decoder request = call.request();
        Iterator<Object> literals = call.literals().iterator();
        List<FunctionCall.Argument> arguments = new ArrayList<>();
        for (Type type : request.types()) {
            boolean constant = request.flag();
            arguments.add(new FunctionCall.Argument(type, constant, constant ? literals.next() : null));
        }
        Optional<Type> declared = request.flag() ? Optional.of(request.type()) : Optional.empty();
        FunctionCall asked = new FunctionCall(List.copyOf(arguments), declared, request.properties());
        BoundFunction function = call.resource(FunctionCode.class).bind(asked);
        Binding binding = new Binding(
                call.plugin(),
                function,
                List.copyOf(function.parameterTypes()),
                function.resultType(),
                asked.settings().containsKey(TRY));
        call.created(binding);
        if (binding.parameters().size() != arguments.size()) {
            throw new IllegalStateException(
                    "the plugin gave " + binding.parameters().size() + " types for " + arguments.size() + " arguments");
        }
        if (declared.isPresent() && !declared.get().equals(binding.result())) {
            throw new IllegalStateException(
                    "the plugin returns " + binding.result() + " where " + declared.get() + " is declared");
        }
        call.reply().types(binding.parameters()).type(binding.result()).properties(function.resultProperties());
    }

    static void newAggregate(Call call) throws Exception {
        Binding binding = call.target(Binding.class);
        call.created(new AggregateHandle(binding, binding.function().newAggregate()));
    }

    static void newTable(Call call) throws Exception {
        Binding binding = call.target(Binding.class);
        call.created(new TableHandle(binding, binding.function().newTable()));
    }

    static void newScalar(Call call) throws Exception {
        Binding binding = call.target(Binding.class);
        ScalarFunction function = binding.function().newScalar();
        call.created(new ScalarHandle(binding, function));
        call.reply().flag(function.isQuick());
    }
}
