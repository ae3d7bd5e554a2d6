package sunda.bench.udf;

/** Hides all but the first three and last four characters: two substrings and a concatenation. */
public final class Mask {
    public String evaluate(String text) {
        if (text == null || text.length() < 8) {
            return text;
        }
        return text.substring(0, 3) + "****" + text.substring(text.length() - 4);
    }
}
