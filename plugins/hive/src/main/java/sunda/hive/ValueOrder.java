package sunda.hive;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The order that {@link sunda.spi.Filter} states. */
final class ValueOrder {
    private ValueOrder() {}

    /** Both have the class of one column's type. */
    @SuppressWarnings("unchecked")
    static int compare(Object left, Object right) {
        if (left instanceof String text) {
            return compare(text.getBytes(StandardCharsets.UTF_8), ((String) right).getBytes(StandardCharsets.UTF_8));
        }
        if (left instanceof byte[] bytes) {
            return Arrays.compareUnsigned(bytes, (byte[]) right);
        }
        return ((Comparable<Object>) left).compareTo(right);
    }
}
