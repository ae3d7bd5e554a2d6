package sunda.spi;

import java.util.List;

/**
 * A condition on a row, in SQL's three-valued logic: a row matches when the condition is true.
 *
 * <p>Values are never null, and have the class that the column's {@link Type.Kind} names. Strings and binary values
 * compare by their bytes, without padding or case folding. NaN equals itself and lies above every number; the host never
 * offers a comparison with NaN or a floating-point zero. Later releases may add kinds: mark an unknown one
 * {@link FilterSupport#UNHANDLED}.
 */
public interface Filter {
    enum Operator {
        EQUAL,
        NOT_EQUAL,
        LESS,
        LESS_OR_EQUAL,
        GREATER,
        GREATER_OR_EQUAL
    }

    /** {@code column operator value}. */
    record Comparison(String column, Operator operator, Object value) implements Filter {}

    /** The column equals one of the values, of which there is at least one. */
    record In(String column, List<Object> values) implements Filter {}

    record IsNull(String column) implements Filter {}

    /** The prefix is plain text, without wildcards. */
    record StartsWith(String column, String prefix) implements Filter {}

    record Not(Filter operand) implements Filter {}

    record And(List<Filter> operands) implements Filter {}

    record Or(List<Filter> operands) implements Filter {}
}
