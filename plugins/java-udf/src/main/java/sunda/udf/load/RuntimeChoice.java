package sunda.udf.load;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/**
 * Chooses a function's Hive runtime by the first of these rules that applies.
 *
 * <ol>
 *   <li>If the function uses a class or member of Hive's that only one runtime has, it gets that runtime.
 *   <li>If it uses the old date classes, it gets Hive 2, because such code links against Hive 4 but fails when it runs.
 *   <li>Any other function gets Hive 4.
 * </ol>
 */
final class RuntimeChoice {
    private record Use(String user, ClassUses.Member used) {}

    private final FunctionJars jars;
    private final FunctionReferences references;
    private final ProvidedLibraries libraries;
    private final boolean oldDates;

    private RuntimeChoice(FunctionJars jars, FunctionReferences references, ProvidedLibraries libraries)
            throws IOException {
        this.jars = jars;
        this.references = references;
        this.libraries = libraries;
        oldDates = references.usesOldDates();
    }

    static HiveRuntime choose(FunctionJars jars, FunctionReferences references, ProvidedLibraries libraries)
            throws IOException {
        HiveRuntime runtime = references.authored.isEmpty() ? libraries.runtimeWith(jars.functionName) : null;
        return runtime != null ? runtime : new RuntimeChoice(jars, references, libraries).choose();
    }

    private HiveRuntime choose() throws IOException {
        List<Use> uses = hiveUses();
        Linker four = new Linker(libraries.hive(HiveVersion.FOUR));
        // Most functions fit Hive 4, and for them Hive 2's jars are never copied.
        if (!oldDates && four.linksAll(uses)) {
            return four.runtime;
        }
        Linker two = new Linker(libraries.hive(HiveVersion.TWO));
        String onlyInFour = null;
        String onlyInTwo = null;
        for (Use use : uses) {
            ClassUses.Member used = use.used();
            boolean inFour = four.links(used);
            boolean inTwo = two.links(used);
            if (inFour && !inTwo && onlyInFour == null) {
                onlyInFour = describe(used);
            } else if (inTwo && !inFour && onlyInTwo == null) {
                onlyInTwo = describe(used);
            } else if (!inFour && !inTwo && references.hierarchy.names.contains(use.user())) {
                // Only the function's own hierarchy is refused, because a helper may have code that is never reached.
                throw fitsNeither(describe(used) + ", which neither Hive 2.3 nor Hive 4.1 has");
            }
        }
        if (onlyInFour != null && onlyInTwo != null) {
            throw fitsNeither(onlyInTwo + ", which only Hive 2 has, and " + onlyInFour + ", which only Hive 4 has");
        }
        return onlyInFour == null && (onlyInTwo != null || oldDates) ? two.runtime : four.runtime;
    }

    /** Lists each class and member that may be Hive's and that authored code uses, with the first class that uses it. */
    private List<Use> hiveUses() {
        Set<String> seen = new HashSet<>();
        List<Use> uses = new ArrayList<>();
        for (Map.Entry<String, ClassUses> user : references.authored.entrySet()) {
            for (String name : user.getValue().classes) {
                if (HiveNames.isHive(name) && seen.add(name)) {
                    uses.add(new Use(user.getKey(), new ClassUses.Member(name, null, null)));
                }
            }
            for (ClassUses.Member member : user.getValue().members) {
                boolean mayBeHives =
                        HiveNames.isHive(member.owner()) || references.authored.containsKey(member.owner());
                if (mayBeHives && seen.add(member.owner() + "." + member.name() + member.descriptor())) {
                    uses.add(new Use(user.getKey(), member));
                }
            }
        }
        return uses;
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
                        + FunctionProperties.HIVE_VERSION + "' to 2 or 4 if that code never runs");
    }

    /** Resolves references as the JVM would in one runtime. */
    private final class Linker {
        final HiveRuntime runtime;
        private final Map<String, ClassOutline> outlines = new HashMap<>();

        Linker(HiveRuntime runtime) {
            this.runtime = runtime;
        }

        boolean linksAll(List<Use> uses) throws IOException {
            for (Use use : uses) {
                if (!links(use.used())) {
                    return false;
                }
            }
            return true;
        }

        /** Tells whether the reference resolves. A member without a name stands for its class. */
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
