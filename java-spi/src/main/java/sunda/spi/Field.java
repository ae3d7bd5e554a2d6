package sunda.spi;

import java.util.Objects;

/** A column, or a member of a struct. Names are arbitrary text, and keep their case. */
public record Field(String name, Type type, boolean nullable) {
    public Field {
        Objects.requireNonNull(name, "name");
        Objects.requireNonNull(type, "type");
    }

    /** A nullable field. */
    public Field(String name, Type type) {
        this(name, type, true);
    }
}
