package sunda.udf;

import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;

/** A function's class and its ancestors, read without loading any. Names have slashes. */
final class Lineage {
    /** Nearest superclass first. It stops at Hive's base classes, and leaves the JDK's out. */
    final Set<String> names = new LinkedHashSet<>();

    Lineage(FunctionJars jars, Supplies supplies) throws IOException {
        climb(jars.functionName, jars, supplies);
    }

    private void climb(String name, FunctionJars jars, Supplies supplies) throws IOException {
        if (name.startsWith("java/")
                || !names.add(name)
                || name.equals(HiveNames.UDF)
                || HiveNames.GENERIC_BASES.contains(name)) {
            return;
        }
        ClassOutline outline = jars.outline(name);
        if (outline == null && HiveNames.isHive(name)) {
            HiveRuntime holder = supplies.holderOf(name);
            outline = holder == null ? null : holder.outline(name);
        }
        if (outline != null) {
            for (String parent : outline.parents()) {
                climb(parent, jars, supplies);
            }
        }
    }

    /** Whether it is a generic function, an aggregate or a table function of Hive's. */
    boolean isGeneric() {
        return !Collections.disjoint(names, HiveNames.GENERIC_BASES);
    }

    boolean isUdf() {
        return names.contains(HiveNames.UDF);
    }
}
