package sunda.udf;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import sunda.spi.BatchReader;

/** Calls one object of the user's class with the arguments of a row. Make and use it under the function's loader. */
final class TableCall {
    private final Method method;
    private final ValueReader[] readers;
    private final boolean[] primitive;
    /** How many arguments have a parameter of their own. */
    private final int fixed;
    /** The component of the array that collects the other arguments; null when there is no such array. */
    private final Class<?> collected;

    private final Object target;

    TableCall(FunctionClass function, Overload overload) {
        Signature signature = function.twinOf(overload.signature());
        method = signature.method();
        // It may be inherited from a class that is not public.
        method.trySetAccessible();
        readers = ValueReaders.forArguments(overload, signature);
        primitive = new boolean[readers.length];
        for (int i = 0; i < readers.length; i++) {
            primitive[i] = signature.receiver(i, overload.spread()).raw().isPrimitive();
        }
        fixed = overload.spread() ? method.getParameterCount() - 1 : readers.length;
        collected = overload.spread() ? signature.receiver(fixed, true).raw() : null;
        target = function.newInstance();
    }

    /** What the method returns; null, without a call, when a primitive parameter would get NULL. */
    Object invoke(BatchReader batch, int row) {
        Object[] parameters = new Object[method.getParameterCount()];
        if (collected != null) {
            parameters[fixed] = Array.newInstance(collected, readers.length - fixed);
        }
        for (int i = 0; i < readers.length; i++) {
            Object value = readers[i].readNullable(batch.column(i), row);
            if (value == null && primitive[i]) {
                return null;
            } else if (i < fixed) {
                parameters[i] = value;
            } else {
                Array.set(parameters[fixed], i - fixed, value);
            }
        }
        return Reflection.invoke(method, target, parameters);
    }
}
