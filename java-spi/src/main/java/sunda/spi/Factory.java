package sunda.spi;

/** Something that the host addresses as {@code plugin:factory}. Many threads may use a factory at once. */
public interface Factory {
    /** Letters, digits, {@code -} and {@code _}. */
    String name();
}
