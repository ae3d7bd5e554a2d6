package sunda.bootstrap;

import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.util.List;

/** Reaches into a thread's table of thread-locals. Rust has opened java.lang to us. */
final class ThreadLocals {
    /** One of the bootstrap's own, which holds nothing of a plugin's and is never cleared. */
    static final class Kept<T> extends ThreadLocal<T> {}

    private static final List<Class<?>> GENERAL = List.of(
            ThreadLocal.class,
            InheritableThreadLocal.class,
            ThreadLocal.withInitial(Object::new).getClass());

    private ThreadLocals() {}

    /** The thread must not be running Java. Each entry is left as the collector leaves one whose key has gone. */
    static void clear(Thread thread) {
        try {
            for (String name : List.of("threadLocals", "inheritableThreadLocals")) {
                Object map = field(Thread.class, name).get(thread);
                Object[] entries = map == null
                        ? new Object[0]
                        : (Object[]) field(map.getClass(), "table").get(map);
                for (Object entry : entries) {
                    if (entry instanceof Reference<?> key && !isKept(key.get())) {
                        key.clear();
                        field(entry.getClass(), "value").set(entry, null);
                    }
                }
            }
        } catch (ReflectiveOperationException | RuntimeException | OutOfMemoryError e) {
            // Unloading is best effort, and the metric shows what stays.
        }
    }

    /** The JDK's own subclasses hold native buffers, which only the thread's end frees. */
    private static boolean isKept(Object key) {
        return key instanceof Kept<?>
                || key != null && key.getClass().getClassLoader() == null && !GENERAL.contains(key.getClass());
    }

    private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
