package sunda.bootstrap;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.logging.Level;

/** Stands in for a standard stream, and logs each line. Lines are kept by thread, so plugins never share one. */
final class LogStream extends OutputStream {
    private static final int MAX_LINE_BYTES = 64 * 1024;

    private final String name;
    private final Level level;
    private final PrintStream owner;
    private final ThreadLocal<ByteArrayOutputStream> lines = new ThreadLocal<>();

    private LogStream(String name, Level level, PrintStream owner) {
        this.name = name;
        this.level = level;
        this.owner = owner;
    }

    /** What no plugin wrote goes to {@code owner}, unless that is null. */
    static PrintStream printing(String name, Level level, PrintStream owner) {
        return new PrintStream(new LogStream(name, level, owner), false, StandardCharsets.UTF_8) {
            /** Every plugin shares the stream, so none may end it. */
            @Override
            public void close() {}
        };
    }

    @Override
    public void write(int b) {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        String plugin = CurrentPlugin.find();
        if (plugin == null && owner != null) {
            owner.write(bytes, offset, length);
            owner.flush();
            return;
        }
        ByteArrayOutputStream line = lines.get();
        if (line == null) {
            line = new ByteArrayOutputStream();
            lines.set(line);
        }
        for (int i = offset; i < offset + length; i++) {
            if (bytes[i] != '\n') {
                line.write(bytes[i]);
            }
            if (bytes[i] == '\n' || line.size() >= MAX_LINE_BYTES) {
                HostLog.write(level, plugin, name, line.toByteArray());
                line.reset();
            }
        }
    }
}
