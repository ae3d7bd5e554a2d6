package sunda.trino;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Collects what reaches the root logger, which is where Sunda takes {@code jni.log} from. */
final class RootLog extends Handler implements AutoCloseable {
    final List<String> messages = Collections.synchronizedList(new ArrayList<>());

    RootLog() {
        Logger.getLogger("").addHandler(this);
    }

    @Override
    public void publish(LogRecord record) {
        messages.add(record.getMessage());
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        Logger.getLogger("").removeHandler(this);
    }
}
