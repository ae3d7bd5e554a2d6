package sunda.spi;

import java.time.Instant;

/** A state of a table other than the current one. Later releases may add kinds: refuse an unknown one. */
public interface Version {
    /** {@code FOR VERSION AS OF}: a snapshot's number, or a name such as a tag's or a branch's. */
    record Named(String name) implements Version {}

    /** {@code FOR TIME AS OF}: the last state that was committed at or before an instant. */
    record At(Instant time) implements Version {}
}
