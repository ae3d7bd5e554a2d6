package sunda.spi.internal;

import java.nio.charset.StandardCharsets;

/** Decodes a column's strings from a heap copy of the nearby bytes: one bulk copy serves many short values. */
final class StringWindow {
    private static final int BYTES = 16 * 1024;

    private byte[] bytes = new byte[0];
    private int start;
    private int end;
    private boolean ascii;

    /** Decodes bytes {@code from} to {@code to} of a buffer that holds {@code limit} bytes. */
    @SuppressWarnings("deprecation") // This constructor skips the decoder, and is exact for ASCII.
    String decode(long data, int from, int to, int limit) {
        if (from < start || to > end) {
            if (to - from > BYTES) {
                return decodeAlone(data + from, to - from);
            }
            load(data, from, Math.min(BYTES, limit - from));
        }
        return ascii
                ? new String(bytes, 0, from - start, to - from)
                : new String(bytes, from - start, to - from, StandardCharsets.UTF_8);
    }

    private static String decodeAlone(long address, int length) {
        byte[] value = new byte[length];
        Memory.copyToArray(address, value, 0, length);
        return new String(value, StandardCharsets.UTF_8);
    }

    private void load(long data, int from, int length) {
        if (bytes.length < length) {
            bytes = new byte[length];
        }
        Memory.copyToArray(data + from, bytes, 0, length);
        start = from;
        end = from + length;
        long seen = 0;
        int i = 0;
        for (; i + 8 <= length; i += 8) {
            seen |= Memory.getLong(data + from + i);
        }
        for (; i < length; i++) {
            seen |= bytes[i];
        }
        ascii = (seen & Memory.HIGH_BITS) == 0;
    }
}
