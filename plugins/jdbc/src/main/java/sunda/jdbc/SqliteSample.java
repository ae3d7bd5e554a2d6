package sunda.jdbc;

import java.sql.Types;

/** Chooses a type for an SQLite column from some of its values. A later value that does not fit is an error. */
final class SqliteSample {
    private boolean integers;
    private boolean wideIntegers;
    private boolean reals;
    private boolean text;
    private boolean blobs;

    void add(Object value) {
        integers |= value instanceof Integer || value instanceof Long;
        wideIntegers |= value instanceof Long number && !SqliteCells.fitsDouble(number);
        reals |= value instanceof Double;
        text |= value instanceof String;
        blobs |= value instanceof byte[];
    }

    SourceType type() {
        return new SourceType(Types.OTHER, typeName(), 0, 0, true);
    }

    private String typeName() {
        if (blobs) {
            return "BLOB";
        }
        if (text || reals && wideIntegers || !reals && !integers) {
            return SqliteTypes.ANY_TEXT;
        }
        return reals ? "REAL" : "INTEGER";
    }
}
