package sunda.bootstrap;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TimerTask;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Ends the threads of retired loaders, and removes their shutdown hooks. Only a class proves whose a thread is: its
 * context loader tells just who first needed it, so a thread with no other tie goes on, without what it inherited.
 */
record LeftoverThreads(RetiredLoaders retired) {
    private static final String TIMER_THREAD = "java.util.TimerThread";
    private static final String POOL_WORKER = "java.util.concurrent.ThreadPoolExecutor$Worker";
    private static final String RUNNABLE_ADAPTER = "java.util.concurrent.Executors$RunnableAdapter";
    private static final Class<?> PLAIN_FACTORY =
            Executors.defaultThreadFactory().getClass();

    void sweep() {
        for (Thread thread : running()) {
            Sweeper.attempt(() -> sweep(thread));
        }
        Sweeper.attempt(this::shutdownHooks);
    }

    private static List<Thread> running() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[root.activeCount() * 2 + 16];
        return Arrays.asList(threads).subList(0, root.enumerate(threads));
    }

    private void sweep(Thread thread) throws ReflectiveOperationException {
        Object task = taskOf(thread);
        Object maker = task == null ? thread : task;
        boolean theirs = retired.own(thread) || retired.own(task);
        if (is(task, POOL_WORKER)) {
            ThreadPoolExecutor pool = (ThreadPoolExecutor) JdkAccess.read(task, "this$0");
            maker = pool.getThreadFactory();
            theirs |= retired.own(pool) || retired.own(maker);
            if (theirs) {
                silence(thread);
                pool.shutdownNow();
                // Since JDK 21 a cleaner holds a single-thread pool, and through its factory the loader.
                pool.setThreadFactory(Executors.defaultThreadFactory());
            } else {
                relieve(pool, thread);
            }
        } else if (thread instanceof ForkJoinWorkerThread worker) {
            theirs |= retired.own(worker.getPool())
                    || retired.own(worker.getPool().getFactory());
            if (theirs) {
                // The common pool ignores this.
                worker.getPool().shutdownNow();
            }
        } else if (theirs) {
            silence(thread);
            thread.interrupt();
        } else if (is(thread, TIMER_THREAD)) {
            removeTimerTasks(thread);
        }
        if (!theirs) {
            Inheritance.drop(thread, retired, maker.getClass().getClassLoader());
        }
    }

    /** Its loader is closed, so it may well end for want of a class. */
    private static void silence(Thread thread) {
        thread.setUncaughtExceptionHandler((ended, failure) -> {});
    }

    /** For a pool that may be anyone's, and so must stay usable. */
    private void relieve(ThreadPoolExecutor pool, Thread worker) throws ReflectiveOperationException {
        if (pool instanceof ScheduledThreadPoolExecutor) {
            for (Runnable queued : pool.getQueue()) {
                if (queued instanceof FutureTask<?> future && retired.own(unwrap(future))) {
                    future.cancel(false);
                    pool.remove(queued);
                }
            }
        }
        // Its threads end when idle, and a pool that is still in use starts new ones.
        if (pool.getThreadFactory().getClass() == PLAIN_FACTORY && retired.include(worker.getContextClassLoader())) {
            pool.setKeepAliveTime(Math.max(1, pool.getKeepAliveTime(TimeUnit.SECONDS)), TimeUnit.SECONDS);
            pool.allowCoreThreadTimeOut(true);
        }
    }

    /** A timer without tasks ends when it is collected, which happens only if it was theirs. */
    private void removeTimerTasks(Thread timer) throws ReflectiveOperationException {
        Object queue = JdkAccess.read(timer, "queue");
        synchronized (queue) {
            TimerTask[] tasks = (TimerTask[]) JdkAccess.read(queue, "queue");
            for (int i = (Integer) JdkAccess.read(queue, "size"); i > 0; i--) {
                if (retired.own(tasks[i])) {
                    JdkAccess.method(queue.getClass(), "quickRemove", int.class).invoke(queue, i);
                    // The thread may be waiting for this very task.
                    queue.notifyAll();
                }
            }
            JdkAccess.method(queue.getClass(), "heapify").invoke(queue);
        }
    }

    private void shutdownHooks() throws ReflectiveOperationException {
        Class<?> registry = Class.forName("java.lang.ApplicationShutdownHooks");
        List<Object> hooks = new ArrayList<>();
        synchronized (registry) {
            if (JdkAccess.field(registry, "hooks").get(null) instanceof Map<?, ?> registered) {
                hooks.addAll(registered.keySet());
            }
        }
        for (Object registered : hooks) {
            Thread hook = (Thread) registered;
            Object task = taskOf(hook);
            if (retired.own(hook) || retired.own(task)) {
                Runtime.getRuntime().removeShutdownHook(hook);
            } else {
                Inheritance.drop(
                        hook, retired, (task == null ? hook : task).getClass().getClassLoader());
            }
        }
    }

    private static Object taskOf(Thread thread) throws ReflectiveOperationException {
        if (Runtime.version().feature() < 19) {
            return unwrap(JdkAccess.field(Thread.class, "target").get(thread));
        }
        Object holder = JdkAccess.field(Thread.class, "holder").get(thread);
        return holder == null ? null : unwrap(JdkAccess.read(holder, "task"));
    }

    /** The code that the JDK's wrappers run. */
    private static Object unwrap(Object task) throws ReflectiveOperationException {
        Object inner = task instanceof FutureTask<?> && task.getClass().getClassLoader() == null
                ? JdkAccess.field(FutureTask.class, "callable").get(task)
                : task;
        return is(inner, RUNNABLE_ADAPTER) ? JdkAccess.read(inner, "task") : inner;
    }

    private static boolean is(Object object, String className) {
        return object != null && object.getClass().getName().equals(className);
    }
}
