package com.acme;

/** Hides all but the last four characters. */
public class Mask {
    public String evaluate(String text) {
        return text == null || text.length() <= 4 ? text : "****" + text.substring(text.length() - 4);
    }
}
