package sunda.udf;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/**
 * Chooses a function's runtime. A class or member of Hive's that only one runtime has decides; failing that, the old
 * date classes mean Hive 2, since code that uses them links against Hive 4 and fails later; the rest runs on Hive 4.
 */
final class RuntimeChoice {
    private final FunctionJars jars;
    private final References references;
    private final Linker four;
    private final Linker two;
    private final boolean oldDates;
    private String onlyInFour;
    private String onlyInTwo;

    private RuntimeChoice(FunctionJars jars, References references, Supplies supplies) throws IOException {
        this.jars = jars;
        this.references = references;
        four = new Linker(supplies.hive(HiveVersion.FOUR));
        two = new Linker(supplies.hive(HiveVersion.TWO));
        oldDates = references.usesOldDates();
    }

    static HiveRuntime choose(FunctionJars jars, References references, Supplies supplies) throws IOException {
        HiveRuntime holder = references.authored.isEmpty() ? supplies.holderOf(jars.functionName) : null;
        return holder != null ? holder : new RuntimeChoice(jars, references, supplies).choose();
    }

    private HiveRuntime choose() throws IOException {
        // Most functions fit Hive 4, and for them Hive 2's jar is never opened.
        if (!oldDates && weighAll(four)) {
            return four.runtime;
        }
        weighAll(two);
        if (onlyInFour != null && onlyInTwo != null) {
            throw fitsNeither(onlyInTwo + ", which only Hive 2 has, and " + onlyInFour + ", which only Hive 4 has");
        }
        return onlyInFour == null && (onlyInTwo != null || oldDates) ? two.runtime : four.runtime;
    }

    /** Whether one runtime has all that the function uses. Notes what the two disagree on, unless Hive 4 has it all. */
    private boolean weighAll(Linker asked) throws IOException {
        Set<String> weighed = new HashSet<>();
        boolean complete = true;
        for (Map.Entry<String, ClassUses> user : references.authored.entrySet()) {
            for (String name : user.getValue().classes) {
                if (HiveNames.isHive(name) && weighed.add(name)) {
                    complete &= weigh(asked, user.getKey(), new ClassUses.Member(name, null, null));
                }
            }
            for (ClassUses.Member member : user.getValue().members) {
                boolean mayBeHives =
                        HiveNames.isHive(member.owner()) || references.authored.containsKey(member.owner());
                if (mayBeHives && weighed.add(member.owner() + "." + member.name() + member.descriptor())) {
                    complete &= weigh(asked, user.getKey(), member);
                }
            }
        }
        return complete;
    }

    private boolean weigh(Linker asked, String user, ClassUses.Member used) throws IOException {
        boolean inFour = four.links(used);
        if (asked == four) {
            return inFour;
        }
        boolean inTwo = two.links(used);
        if (inFour && !inTwo && onlyInFour == null) {
            onlyInFour = describe(used);
        } else if (inTwo && !inFour && onlyInTwo == null) {
            onlyInTwo = describe(used);
        } else if (!inFour && !inTwo && references.lineage.names.contains(user)) {
            // A helper class serves many functions, so what it lacks is an error only when it is reached.
            throw fitsNeither(describe(used) + ", which neither Hive 2.3 nor Hive 4.1 has");
        }
        return inTwo;
    }

    private static String describe(ClassUses.Member used) {
        String owner = used.owner().replace('/', '.');
        return used.name() == null ? "the class " + owner : "the member " + owner + "." + used.name();
    }

    private PluginException fitsNeither(String uses) {
        return new PluginException(
                ErrorKind.INVALID_INPUT,
                jars.functionName.replace('/', '.') + " in " + jars.origins() + " uses " + uses + "; add the jar that"
                        + " it lacks, or build it against one of those releases, or set the property '"
                        + HiveVersion.PROPERTY + "' to 2 or 4 if that code never runs");
    }

    /** Resolves references as the JVM would in one runtime. */
    private final class Linker {
        final HiveRuntime runtime;
        private final Map<String, ClassOutline> outlines = new HashMap<>();

        Linker(HiveRuntime runtime) {
            this.runtime = runtime;
        }

        /** A member without a name stands for its owner. */
        boolean links(ClassUses.Member used) throws IOException {
            if (references.bundled(used.owner()) == null && !runtime.has(used.owner())) {
                return false;
            }
            return used.name() == null || finds(used.owner(), used, new HashSet<>());
        }

        private boolean finds(String owner, ClassUses.Member used, Set<String> asked) throws IOException {
            if (!asked.add(owner)) {
                return false;
            } else if (owner.startsWith("java/")) {
                return jdkDeclares(owner, used.name());
            }
            ClassOutline outline = outline(owner);
            // An ancestor that cannot be read may have the member.
            if (outline == null || outline.declares(used.name(), used.descriptor())) {
                return true;
            } else if (used.name().equals("<init>")) {
                return false;
            }
            for (String parent : outline.parents()) {
                if (finds(parent, used, asked)) {
                    return true;
                }
            }
            return false;
        }

        private ClassOutline outline(String name) throws IOException {
            ClassOutline outline = references.bundled(name);
            if (outline == null) {
                if (!outlines.containsKey(name)) {
                    outlines.put(name, runtime.outline(name));
                }
                outline = outlines.get(name);
            }
            return outline;
        }
    }

    private static boolean jdkDeclares(String owner, String member) {
        Class<?> type;
        try {
            type = Class.forName(owner.replace('/', '.'), false, ClassLoader.getPlatformClassLoader());
        } catch (ClassNotFoundException notThisJdks) {
            return true;
        }
        for (Method method : type.getMethods()) {
            if (method.getName().equals(member)) {
                return true;
            }
        }
        for (; type != null; type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals(member)) {
                    return true;
                }
            }
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(member)) {
                    return true;
                }
            }
        }
        return false;
    }
}
