package sunda.jdbc;

import java.util.Optional;
import java.util.regex.Pattern;
import sunda.spi.TimeUnit;
import sunda.spi.Type;

/** What the declared type of an SQLite column means. It is free text, so this goes by the name alone. */
final class SqliteTypes {
    /** Text in a column that lacks text affinity, and so may also hold numbers. */
    static final String ANY_TEXT = "STRING";

    private static final Pattern INTEGER = Pattern.compile("\\b(TINY|SMALL|MEDIUM|BIG|U)?INT(EGER|\\d+)?\\b");
    private static final Pattern TEXT = Pattern.compile("CHAR|CLOB|TEXT");
    private static final Pattern BINARY = Pattern.compile("BLOB|BINARY");
    private static final Pattern REAL = Pattern.compile("REAL|FLOA|DOUB");

    private SqliteTypes() {}

    /** Empty for a name that says nothing about the values. */
    static Optional<Mapping> map(SourceType type) {
        TimeUnit unit = type.precision() > 0 ? StandardTypes.unitOf(type.precision()) : TimeUnit.MICROSECOND;
        return Optional.ofNullable(
                switch (type.name().strip()) {
                    case "BOOL", "BOOLEAN" -> new Mapping(Type.BOOLEAN, SqliteCells::readBoolean);
                    case "DECIMAL", "NUMERIC" -> decimal(type);
                    case "DATE" -> new Mapping(Type.DATE, SqliteTimes::readDate);
                    case "TIME" -> new Mapping(Type.time(unit), SqliteTimes::readTime);
                    case "DATETIME", "TIMESTAMP", "TIMESTAMP WITHOUT TIME ZONE" ->
                        new Mapping(Type.timestamp(unit), SqliteTimes::readDateTime);
                    case "TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE" ->
                        new Mapping(Type.timestamp(unit, "UTC"), SqliteTimes::readInstant);
                    case "JSON", ANY_TEXT -> new Mapping(Type.STRING, SqliteCells::readString);
                    default -> byStorageClass(type.name());
                });
    }

    /** Without a precision there is no scale to restore, and a double is what SQLite stores and computes with. */
    private static Mapping decimal(SourceType type) {
        return type.precision() > 0
                ? new Mapping(StandardTypes.decimal(type), SqliteCells::readDecimal)
                : new Mapping(Type.FLOAT64, SqliteCells::readDouble);
    }

    private static Mapping byStorageClass(String name) {
        if (INTEGER.matcher(name).find()) {
            return new Mapping(Type.INT64, SqliteCells::readLong);
        }
        if (TEXT.matcher(name).find()) {
            return new Mapping(Type.STRING, SqliteCells::readString);
        }
        if (BINARY.matcher(name).find()) {
            return new Mapping(Type.BINARY, SqliteCells::readBytes);
        }
        return REAL.matcher(name).find() ? new Mapping(Type.FLOAT64, SqliteCells::readDouble) : null;
    }

    /** By SQLite's own rule, in which INT anywhere in the name comes first. */
    static boolean hasTextAffinity(String name) {
        return !name.contains("INT") && TEXT.matcher(name).find();
    }
}
