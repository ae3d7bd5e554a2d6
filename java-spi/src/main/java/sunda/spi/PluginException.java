package sunda.spi;

import java.util.Objects;

/**
 * A failure that the plugin understands. Users see the message first, so it names the cause and the remedy, and holds
 * no secret. Any other exception also fails only its own call, and is reported with its Java class.
 */
public class PluginException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorKind kind;

    public PluginException(ErrorKind kind, String message) {
        this(kind, message, null);
    }

    /** The cause may be null. The host prints its message after this one, so this one need not repeat it. */
    public PluginException(ErrorKind kind, String message, Throwable cause) {
        super(Objects.requireNonNull(message, "message"), cause);
        this.kind = Objects.requireNonNull(kind, "kind");
    }

    public final ErrorKind kind() {
        return kind;
    }
}
