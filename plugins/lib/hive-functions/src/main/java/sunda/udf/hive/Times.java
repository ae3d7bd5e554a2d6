package sunda.udf.hive;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;

/**
 * Dates and timestamps, whose classes Hive 3 replaced. Each implementation links against one release only, and is not
 * loaded under the other.
 */
abstract class Times {
    static final boolean HIVE_4 = isPresent("org.apache.hadoop.hive.serde2.io.DateWritableV2");

    private static boolean isPresent(String className) {
        try {
            Class.forName(className, false, Times.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    static Times ofRuntime() {
        return HIVE_4 ? Hive4Times.create() : Hive2Times.create();
    }

    /** The Writable of a date. */
    abstract Object date(LocalDate value);

    /** The Writable of a wall-clock reading. */
    abstract Object timestamp(LocalDateTime value);

    abstract PrimitiveTypeInfo instantType(ZoneId zone);

    /** The Writable of an {@link #instantType}. */
    abstract Object instant(Instant value, ZoneId zone);

    /** From an inspector's Java object, as are the next two. */
    abstract LocalDate toDate(Object value);

    abstract LocalDateTime toDateTime(Object value);

    abstract Instant toInstant(Object value);
}
