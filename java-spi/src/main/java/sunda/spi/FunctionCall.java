package sunda.spi;

import java.util.List;
import java.util.Optional;

/**
 * One way of calling a function.
 *
 * @param arguments one for each argument of the call, with variadic ones written out
 * @param resultType the declared type of the result; absent when the code is to give it
 */
public record FunctionCall(List<Argument> arguments, Optional<Type> resultType) {
    /**
     * One argument.
     *
     * @param constant whether it is a literal, which has this value in every row of every batch
     * @param value the literal as {@link ColumnReader#getObject} gives it; null for NULL, and when not constant
     */
    public record Argument(Type type, boolean constant, Object value) {
        /** An argument that varies. */
        public Argument(Type type) {
            this(type, false, null);
        }
    }
}
