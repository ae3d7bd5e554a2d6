package sunda.hive.plan;

/** Estimates of heap, in bytes. */
final class Sizes {
    private Sizes() {}

    /** The JVM stores Latin-1 text in a byte a character. */
    static long of(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xFF) {
                return 48 + 2L * text.length();
            }
        }
        return 48 + text.length();
    }

    /** For a record or a Thrift object: many short strings, each of which its text shows. */
    static long ofDescribed(Object value) {
        return 256 + 4L * value.toString().length();
    }
}
