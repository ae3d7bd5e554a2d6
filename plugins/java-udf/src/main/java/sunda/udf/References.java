package sunda.udf;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a Hive function uses, found by following references within its jars. Its <em>authored</em> classes are its
 * ancestors, those of its organisation's packages, and those that mention Hive. The rest are bundled libraries, whose
 * mentions of {@code java.sql.Date}, say, tell nothing about the function.
 */
final class References {
    /** The authored classes that the function reaches, by name. */
    final Map<String, ClassUses> authored = new LinkedHashMap<>();

    final Lineage lineage;

    private final FunctionJars jars;
    private final Supplies supplies;
    private final String organisation;
    private final Set<String> seen = new HashSet<>();
    private final List<String> libraryMentions = new ArrayList<>();
    private final Map<String, ClassOutline> outlines = new HashMap<>();
    private boolean usesHive;
    private boolean lacksLibrary;

    References(FunctionJars jars, Supplies supplies, Lineage lineage) throws IOException {
        this.jars = jars;
        this.supplies = supplies;
        this.lineage = lineage;
        organisation = organisationOf(jars.functionName);
        Deque<String> pending = new ArrayDeque<>(List.of(jars.functionName));
        while (!pending.isEmpty()) {
            String name = pending.remove();
            if (seen.add(name)) {
                visit(name, pending);
            }
        }
    }

    private void visit(String name, Deque<String> pending) throws IOException {
        // The contract has the resolver's interface, but only the bridge consults a resolver.
        usesHive |= HiveNames.OLD_DATES.contains(name) || name.equals(HiveNames.METHOD_RESOLVER);
        if (name.startsWith("java/") || supplies.inContract(name)) {
            return;
        }
        boolean oursWins = !jars.isFunctionsOwn(name) && supplies.holderOf(name) != null;
        ClassOutline outline = oursWins ? null : jars.outline(name);
        if (outline == null) {
            usesHive |= HiveNames.isHiveOrHadoop(name);
            lacksLibrary |= HiveNames.isLibrary(name);
            return;
        }
        outlines.put(name, outline);
        List<String> mentions = outline.mentions();
        if (lineage.names.contains(name) || organisationOf(name).equals(organisation) || anyIsHive(mentions)) {
            ClassUses uses = new ClassUses(outline);
            authored.put(name, uses);
            pending.addAll(uses.classes);
            if (lineage.names.contains(HiveNames.UDAF) && lineage.names.contains(name)) {
                // No code names an old-style aggregate's evaluators: Hive finds them among its nested classes.
                for (String mention : mentions) {
                    if (mention.startsWith(name + "$")) {
                        pending.add(mention);
                    }
                }
            }
        } else {
            libraryMentions.addAll(mentions);
        }
    }

    private static boolean anyIsHive(List<String> names) {
        for (String name : names) {
            if (HiveNames.isHive(name)) {
                return true;
            }
        }
        return false;
    }

    /** The first two parts of the package; three for Apache, whose projects are unrelated. */
    private static String organisationOf(String name) {
        int end = 0;
        for (int parts = name.startsWith("org/apache/") ? 3 : 2; parts > 0; parts--) {
            end = Math.max(end, name.indexOf('/', end) + 1);
        }
        return name.substring(0, end);
    }

    /** A reached class that comes from the function's jars; null for any other. */
    ClassOutline bundled(String name) {
        return outlines.get(name);
    }

    /** Whether authored code uses Hadoop, more of Hive than the small contract, or {@code java.sql}'s dates. */
    boolean usesHive() {
        return usesHive;
    }

    boolean usesOldDates() {
        for (String name : HiveNames.OLD_DATES) {
            if (seen.contains(name)) {
                return true;
            }
        }
        return false;
    }

    /** Whether any reachable class, a bundled library's too, uses a supplied library that the jars lack. */
    boolean lacksLibrary() throws IOException {
        Set<String> followed = new HashSet<>(seen);
        Deque<String> pending = new ArrayDeque<>(libraryMentions);
        while (!lacksLibrary && !pending.isEmpty()) {
            String name = pending.remove();
            if (!name.startsWith("java/") && followed.add(name)) {
                ClassOutline outline = jars.outline(name);
                if (outline != null) {
                    pending.addAll(outline.mentions());
                } else {
                    lacksLibrary = HiveNames.isLibrary(name) || HiveNames.isHiveOrHadoop(name);
                }
            }
        }
        return lacksLibrary;
    }

    /** Whether {@code evaluate} takes or gives values that Hive could not, so that it was not written for Hive. */
    boolean hasForeignValues() {
        for (ClassUses uses : ancestry()) {
            for (String name : uses.valueClasses) {
                if (HiveNames.isForeignValue(name)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** As the nearest {@code @UDFType} has it. Hive takes a function without one to be deterministic. */
    String volatility() {
        for (ClassUses uses : ancestry()) {
            if (uses.udfType != null) {
                if (Boolean.TRUE.equals(uses.udfType.get("stateful"))) {
                    return "volatile";
                } else if (Boolean.TRUE.equals(uses.udfType.get("runtimeConstant"))) {
                    return "stable";
                }
                return Boolean.FALSE.equals(uses.udfType.get("deterministic")) ? "volatile" : "immutable";
            }
        }
        return "immutable";
    }

    private List<ClassUses> ancestry() {
        List<ClassUses> ancestry = new ArrayList<>();
        for (String name : lineage.names) {
            if (authored.containsKey(name)) {
                ancestry.add(authored.get(name));
            }
        }
        return ancestry;
    }
}
