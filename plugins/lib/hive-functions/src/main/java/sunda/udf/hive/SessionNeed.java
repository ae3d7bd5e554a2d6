package sunda.udf.hive;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * How much of Hive's surroundings a function needs. They take a second to load, so most functions go without. The need is
 * read from class files, since a function that finds no session may silently fall back on the JVM's zone.
 */
enum SessionNeed {
    NONE,
    /** A SessionState and its HiveConf. */
    SESSION,
    /** Those, and a MapredContext with a call to {@code configure}. */
    TASK;

    private static final String HIVE = "org/apache/hadoop/hive/";
    private static final String FUNCTIONS = HIVE + "ql/udf/";
    /** They declare {@code configure}, which says nothing about their subclasses. */
    private static final Set<String> CONTRACTS = Set.of(
            FUNCTIONS + "generic/GenericUDF",
            FUNCTIONS + "generic/GenericUDAFEvaluator",
            FUNCTIONS + "generic/GenericUDTF");

    /** Follows references among the user's classes and Hive's functions, as far as they keep to Hive's API. */
    static SessionNeed of(String className, ClassLoader loader) {
        String root = className.replace('.', '/');
        Set<String> seen = new HashSet<>(CONTRACTS);
        seen.add(root);
        Deque<String> pending = new ArrayDeque<>(List.of(root));
        SessionNeed need = NONE;
        while (!pending.isEmpty()) {
            String name = pending.remove();
            ConstantPool pool = read(name, loader);
            if (pool == null ? name.equals(root) : pool.mentions(HIVE + "ql/exec/MapredContext")) {
                return TASK;
            } else if (pool == null || !name.equals(root) && !pool.mentions(HIVE) && !pool.isSubclass()) {
                continue;
            }
            if (pool.mentions(HIVE + "ql/session/SessionState") || pool.mentions(HIVE + "conf/HiveConf")) {
                need = SESSION;
            }
            for (String other :
                    name.equals(root) || pool.mentions(HIVE) ? pool.classes() : List.of(pool.superclass())) {
                if (isFollowed(other) && seen.add(other)) {
                    pending.add(other);
                }
            }
        }
        return need;
    }

    private static boolean isFollowed(String name) {
        if (name.startsWith("org/apache/hadoop/")) {
            return name.startsWith(FUNCTIONS) && !name.startsWith(FUNCTIONS + "ptf/")
                    || name.startsWith(HIVE + "contrib/");
        }
        return !name.startsWith("java/") && !name.startsWith("[");
    }

    /** Null when the class file cannot be had. */
    private static ConstantPool read(String name, ClassLoader loader) {
        String resource = name + ".class";
        InputStream own = loader.getResourceAsStream(resource);
        try (InputStream file =
                own != null ? own : SessionNeed.class.getClassLoader().getResourceAsStream(resource)) {
            return file == null ? null : new ConstantPool(file.readAllBytes());
        } catch (IOException e) {
            return null;
        }
    }
}
