package sunda.bootstrap;

import java.lang.management.BufferPoolMXBean;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The JVM's and its plugins' figures, as samples that {@code src/metrics} knows by name. Times are in milliseconds. */
final class JvmReadings {
    private final Encoder reply;

    private JvmReadings(Encoder reply) {
        this.reply = reply;
    }

    static void read(Call call) {
        JvmReadings readings = new JvmReadings(call.reply());
        readings.memory();
        readings.collectors();
        readings.threads();
        readings.runtime();
        readings.caches();
        RetiredLoaders.countByPlugin()
                .forEach((plugin, count) -> readings.add("sunda_plugin_retired_loaders", count, plugin));
        readings.reply.flag(false);
    }

    private void add(String name, long value, String... labels) {
        reply.flag(true).text(name).texts(List.of(labels)).number(value);
    }

    private void addUsage(String prefix, MemoryUsage usage, String label) {
        if (usage != null) {
            add(prefix + "_used_bytes", usage.getUsed(), label);
            add(prefix + "_committed_bytes", usage.getCommitted(), label);
            add(prefix + "_max_bytes", usage.getMax(), label);
            add(prefix + "_init_bytes", usage.getInit(), label);
        }
    }

    @SuppressWarnings("deprecation") // Finalisation is on its way out, and stock dashboards still chart it.
    private void memory() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        addUsage("jvm_memory", memory.getHeapMemoryUsage(), "heap");
        addUsage("jvm_memory", memory.getNonHeapMemoryUsage(), "nonheap");
        add("jvm_memory_objects_pending_finalization", memory.getObjectPendingFinalizationCount());
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            addUsage("jvm_memory_pool", pool.getUsage(), pool.getName());
            addUsage("jvm_memory_pool_collection", pool.getCollectionUsage(), pool.getName());
            if (pool.getType() == MemoryType.HEAP && pool.getPeakUsage() != null) {
                add("heap_pool_peak_bytes", pool.getPeakUsage().getUsed(), pool.getName());
            }
        }
        for (BufferPoolMXBean pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class)) {
            add("jvm_buffer_pool_used_bytes", pool.getMemoryUsed(), pool.getName());
            add("jvm_buffer_pool_capacity_bytes", pool.getTotalCapacity(), pool.getName());
            add("jvm_buffer_pool_used_buffers", pool.getCount(), pool.getName());
        }
    }

    private void collectors() {
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            add("gc_count", collector.getCollectionCount(), collector.getName());
            add("gc_millis", collector.getCollectionTime(), collector.getName());
        }
    }

    private void threads() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        add("jvm_threads_current", threads.getThreadCount());
        add("jvm_threads_daemon", threads.getDaemonThreadCount());
        add("jvm_threads_peak", threads.getPeakThreadCount());
        add("jvm_threads_started_total", threads.getTotalStartedThreadCount());
        long[] onMonitors = threads.findMonitorDeadlockedThreads();
        long[] onAnyLock = threads.findDeadlockedThreads();
        add("jvm_threads_deadlocked", onAnyLock == null ? 0 : onAnyLock.length);
        add("jvm_threads_deadlocked_monitor", onMonitors == null ? 0 : onMonitors.length);
        int[] counts = new int[Thread.State.values().length];
        for (ThreadInfo thread : threads.getThreadInfo(threads.getAllThreadIds(), 0)) {
            if (thread != null) {
                counts[thread.getThreadState().ordinal()]++;
            }
        }
        for (Thread.State state : Thread.State.values()) {
            add("jvm_threads_state", counts[state.ordinal()], state.name());
        }
    }

    /** Several hosts in one process may each have loaded a plugin, and a series must appear once. */
    private void caches() {
        Map<List<String>, Long> totals = new HashMap<>();
        for (LoadedPlugin plugin : LoadedPlugin.running()) {
            plugin.caches()
                    .forEach((cache, reading) -> Map.of(
                                    "hits_total", reading.hits(),
                                    "misses_total", reading.misses(),
                                    "evictions_total", reading.evictions(),
                                    "entries", reading.entries(),
                                    "bytes", reading.bytes())
                            .forEach((figure, value) ->
                                    totals.merge(List.of(figure, cache, plugin.name()), value, Long::sum)));
        }
        totals.forEach((key, total) -> add("sunda_plugin_cache_" + key.get(0), total, key.get(1), key.get(2)));
    }

    private void runtime() {
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        add("jvm_classes_currently_loaded", classes.getLoadedClassCount());
        add("jvm_classes_loaded_total", classes.getTotalLoadedClassCount());
        add("jvm_classes_unloaded_total", classes.getUnloadedClassCount());
        java.lang.management.CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        if (compiler != null && compiler.isCompilationTimeMonitoringSupported()) {
            add("jvm_compilation_time_seconds_total", compiler.getTotalCompilationTime());
        }
        add(
                "jvm_runtime_info",
                1,
                System.getProperty("java.runtime.name", "unknown"),
                System.getProperty("java.vm.vendor", "unknown"),
                System.getProperty("java.runtime.version", "unknown"));
    }
}
