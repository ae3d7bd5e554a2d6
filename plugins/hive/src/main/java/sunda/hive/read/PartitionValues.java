package sunda.hive.read;

import sunda.spi.Field;

/** Reads the text of a partition's value. */
public final class PartitionValues {
    private PartitionValues() {}

    /**
     * The value in the class that the field's kind names. As in Hive, text that is no value of the type is null.
     *
     * @param text without the escapes of a path; null for NULL
     */
    public static Object parse(Field field, String text) {
        return text == null ? null : Casts.fromText(text, field.type());
    }
}
