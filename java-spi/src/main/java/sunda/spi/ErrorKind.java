package sunda.spi;

/** What went wrong, in terms that a caller can act on. */
public enum ErrorKind {
    /** A property, signature or statement is wrong. */
    INVALID_INPUT,
    /** A file, class, table or the like does not exist. */
    NOT_FOUND,
    /** The request is valid, but this plugin cannot serve it. */
    UNSUPPORTED,
    /** A value has no exact form in the type that it must take. */
    INVALID_VALUE,
    /** A database, file system or service failed. */
    EXTERNAL,
    /** The host cancelled the work. */
    CANCELLED,
    /** A memory or size limit was reached. */
    RESOURCE_EXHAUSTED,
    /** A commit got no answer, so its rows may or may not have been kept. */
    UNKNOWN_OUTCOME
}
