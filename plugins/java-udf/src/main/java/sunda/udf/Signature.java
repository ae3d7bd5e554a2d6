package sunda.udf;

import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A method with its types as the function's class sees them, which may be narrower than an ancestor declared. */
final class Signature {
    private final Method method;
    private final List<JavaType> parameters = new ArrayList<>();
    private final JavaType result;
    /** Null unless the method takes an aggregate's state before {@link #parameters}. */
    private final JavaType state;

    Signature(JavaType owner, Method method) {
        this.method = method;
        for (Type parameter : method.getGenericParameterTypes()) {
            parameters.add(owner.resolve(parameter));
        }
        result = owner.resolve(method.getGenericReturnType());
        state = null;
    }

    private Signature(Signature whole) {
        method = whole.method;
        parameters.addAll(whole.parameters.subList(1, whole.parameters.size()));
        result = whole.result;
        state = whole.parameters.get(0);
    }

    /** The same method without its first parameter, so that the others line up with a call's arguments. */
    Signature afterState() {
        return new Signature(this);
    }

    Method method() {
        return method;
    }

    List<JavaType> parameters() {
        return parameters;
    }

    JavaType result() {
        return result;
    }

    List<Class<?>> parameterClasses() {
        List<Class<?>> classes = new ArrayList<>();
        for (JavaType parameter : parameters) {
            classes.add(parameter.raw());
        }
        return classes;
    }

    /** The type that takes an argument; {@code spread} means that the last parameter collects the remaining ones. */
    JavaType receiver(int argument, boolean spread) {
        int last = parameters.size() - 1;
        return spread && argument >= last ? parameters.get(last).component() : parameters.get(argument);
    }

    String descriptor() {
        return org.objectweb.asm.Type.getMethodDescriptor(method);
    }

    /** Sorted, because reflection has no order of its own. */
    static String describe(List<Signature> methods) {
        return String.join(
                "; ", methods.stream().map(Signature::toString).sorted().toList());
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", result + " " + method.getName() + "(", ")");
        if (state != null) {
            text.add(state.toString());
        }
        for (int i = 0; i < parameters.size(); i++) {
            boolean variadic = method.isVarArgs() && i == parameters.size() - 1;
            text.add(receiver(i, variadic) + (variadic ? "..." : ""));
        }
        return text.toString();
    }
}
