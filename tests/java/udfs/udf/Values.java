package udf;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.Map;
import org.apache.hadoop.io.Text;

/** Functions that show what Java receives, and what it may return. */
public final class Values {
    private Values() {}

    public static class AddOne {
        public Integer evaluate(Integer value) {
            return value == null ? null : value + 1;
        }
    }

    public static class Identity {
        public Object evaluate(Object value) {
            return value;
        }
    }

    public static class Show {
        public String evaluate(Object value) {
            return String.valueOf(value);
        }
    }

    public static class Chars {
        public int evaluate(String text) {
            return text.length();
        }
    }

    public static class Prefix {
        public String evaluate(String text, int chars) {
            return text.substring(0, chars);
        }
    }

    public static class Repeat {
        public String evaluate(String text, int times) {
            return text.repeat(times);
        }
    }

    public static class Negate {
        public long evaluate(long value) {
            return -value;
        }
    }

    public static class Decimal {
        public BigDecimal evaluate(String text) {
            return new BigDecimal(text);
        }
    }

    public static class Timestamp {
        public LocalDateTime evaluate(String text) {
            return LocalDateTime.parse(text);
        }
    }

    public static class MapOf {
        public Map<String, String> evaluate(String key, String value) {
            return Collections.singletonMap(key, value);
        }
    }

    public static class Counter {
        private long count;

        public void prepare() {
            count = 100;
        }

        public long evaluate() {
            return ++count;
        }
    }

    public static class Join {
        public String evaluate(String separator, String... parts) {
            return String.join(separator, parts);
        }
    }

    public abstract static class Base<T> {
        public String evaluate(long value) {
            return "long";
        }

        public abstract T evaluate(String value);
    }

    /** One method is inherited, and one has a bridge. */
    public static class Overloads extends Base<String> {
        public String evaluate(int value) {
            return "int";
        }

        @Override
        public String evaluate(String value) {
            return "string";
        }

        public String evaluate(String first, Text... rest) {
            return "varargs " + rest.length;
        }
    }

    public static class Ambiguous {
        public String evaluate(int first, long second) {
            return "a";
        }

        public String evaluate(long first, int second) {
            return "b";
        }
    }
}
