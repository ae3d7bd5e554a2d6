package sunda.bootstrap;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Reads how much heap the current thread has allocated in all; always 0 on a runtime that cannot say. */
final class AllocationMeter {
    private static final ThreadMXBean THREADS = findThreads();

    private AllocationMeter() {}

    private static ThreadMXBean findThreads() {
        if (ModuleLayer.boot().findModule("jdk.management").isEmpty()) {
            return null;
        }
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return threads.isThreadAllocatedMemorySupported() ? threads : null;
    }

    static long read() {
        return THREADS == null ? 0 : THREADS.getCurrentThreadAllocatedBytes();
    }
}
