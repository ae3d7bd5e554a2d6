package sunda.bootstrap;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** Sends java.util.logging and the standard streams to the host's log, naming the plugin. */
final class HostLog extends Handler {
    /** Stands for the plugin in lines that none wrote. */
    static final String JVM = "jvm";

    private final boolean adopted;

    private HostLog(boolean adopted) {
        this.adopted = adopted;
        setFormatter(new SimpleFormatter());
    }

    /** In an adopted JVM, only what plugins write is taken: the rest still goes where its owner sent it. */
    static void install(boolean adopted) {
        Logger root = Logger.getLogger("");
        for (Handler handler : root.getHandlers()) {
            if (adopted) {
                java.util.logging.Filter own = handler.getFilter();
                handler.setFilter(record -> CurrentPlugin.find() == null && (own == null || own.isLoggable(record)));
            } else {
                root.removeHandler(handler);
            }
        }
        root.addHandler(new HostLog(adopted));
        System.setOut(LogStream.printing("stdout", Level.INFO, adopted ? System.out : null));
        System.setErr(LogStream.printing("stderr", Level.WARNING, adopted ? System.err : null));
    }

    static void write(Level level, String plugin, String logger, byte[] message) {
        Natives.log(level.intValue(), utf8(plugin == null ? JVM : plugin), utf8(logger), message);
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public void publish(LogRecord record) {
        String plugin = CurrentPlugin.find();
        if (plugin == null && adopted) {
            return;
        }
        StringWriter message = new StringWriter();
        message.append(getFormatter().formatMessage(record));
        if (record.getThrown() != null) {
            record.getThrown().printStackTrace(new PrintWriter(message.append('\n')));
        }
        write(
                record.getLevel(),
                plugin,
                Objects.requireNonNullElse(record.getLoggerName(), ""),
                utf8(message.toString()));
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
