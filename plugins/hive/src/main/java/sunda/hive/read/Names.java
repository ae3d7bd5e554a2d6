package sunda.hive.read;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Matches wanted columns or members with stored ones. Each result holds a stored position, or -1, for each wanted name. */
final class Names {
    private static final Pattern PLACEHOLDER = Pattern.compile("_col\\d+");

    private Names() {}

    static int[] byPosition(List<String> wanted, int stored) {
        return IntStream.range(0, wanted.size()).map(i -> i < stored ? i : -1).toArray();
    }

    /** Hive lowers the case of names, and other writers do not. */
    static int[] byName(List<String> wanted, List<String> stored) {
        Map<String, Integer> positions = new HashMap<>();
        for (int i = 0; i < stored.size(); i++) {
            positions.put(stored.get(i), i);
            positions.putIfAbsent(stored.get(i).toLowerCase(Locale.ROOT), i);
        }
        int[] found = new int[wanted.size()];
        Arrays.setAll(
                found,
                i -> positions.getOrDefault(
                        wanted.get(i), positions.getOrDefault(wanted.get(i).toLowerCase(Locale.ROOT), -1)));
        return found;
    }

    /**
     * Hive reads ORC by position, so that a column may be renamed, and Spark by name. A name that stands elsewhere in the
     * file shows that positions mean nothing.
     *
     * @param positional the table's own choice, or null
     */
    static int[] inOrc(List<String> wanted, List<String> stored, String positional) {
        int[] named = byName(wanted, stored);
        boolean moved = IntStream.range(0, named.length).anyMatch(i -> named[i] >= 0 && named[i] != i);
        boolean nameless =
                stored.stream().allMatch(name -> PLACEHOLDER.matcher(name).matches());
        boolean byPosition = positional == null ? !moved : nameless || Boolean.parseBoolean(positional);
        return byPosition ? byPosition(wanted, stored.size()) : named;
    }
}
