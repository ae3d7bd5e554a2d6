package sunda.bootstrap;

import java.util.Arrays;

/** The table of live handles. Finding and removing allocate nothing, so memory can be freed on a full heap. */
final class Handles {
    /** Slot 0 stays empty: it means no handle. */
    private static volatile Handle[] slots = new Handle[64];

    private static int[] free = new int[64];
    private static int freeCount;
    private static int used = 1;

    private Handles() {}

    static Handle get(long id) {
        return slots[(int) id];
    }

    static synchronized long add(Handle handle) {
        Handle[] table = slots;
        if (freeCount == 0 && used == table.length) {
            free = new int[2 * used];
            table = Arrays.copyOf(table, 2 * used);
        }
        int id = freeCount > 0 ? free[--freeCount] : used++;
        table[id] = handle;
        // The volatile write publishes the slot to the threads that will read it.
        slots = table;
        return id;
    }

    static synchronized Handle remove(long id) {
        Handle handle = slots[(int) id];
        slots[(int) id] = null;
        free[freeCount++] = (int) id;
        return handle;
    }
}
