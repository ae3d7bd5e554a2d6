package org.apache.hadoop.io;

import java.util.Arrays;

/** As much of Hadoop's class as a jar that bundles it needs here. */
public class Text {
    private byte[] bytes = new byte[0];

    public Text() {}

    public Text(String value) {
        bytes = value.getBytes(java.nio.charset.StandardCharsets.UTF_8);
    }

    public void set(byte[] value) {
        bytes = value.clone();
    }

    public void set(byte[] value, int start, int length) {
        bytes = Arrays.copyOfRange(value, start, start + length);
    }

    public byte[] getBytes() {
        return bytes;
    }

    public int getLength() {
        return bytes.length;
    }
}
