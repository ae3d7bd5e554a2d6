package sunda.spi;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** An Arrow data type. Immutable, and compared by value. */
public final class Type {
    /** The deepest nesting of lists, maps and structs. */
    public static final int MAX_DEPTH = 32;

    /** Each kind names the class that {@link ColumnReader#getObject} gives for it. Later releases may add kinds. */
    public enum Kind {
        /** Always null: the type of an untyped NULL literal. */
        NULL,
        /** {@code Boolean}. */
        BOOLEAN,
        /** {@code Byte}. */
        INT8,
        /** {@code Short}. */
        INT16,
        /** {@code Integer}. */
        INT32,
        /** {@code Long}. */
        INT64,
        /** {@code Short}. */
        UINT8,
        /** {@code Integer}. */
        UINT16,
        /** {@code Long}. */
        UINT32,
        /** {@code BigInteger}. */
        UINT64,
        /** {@code Float}. */
        FLOAT32,
        /** {@code Double}. */
        FLOAT64,
        /** {@code BigDecimal}. */
        DECIMAL128,
        /** {@code BigDecimal}. SQL's LARGEINT is this kind, with precision 39 and scale 0. */
        DECIMAL256,
        /** {@code LocalDate}. */
        DATE,
        /** {@code LocalTime}. */
        TIME,
        /** {@code LocalDateTime}: a wall-clock reading, which no zone may shift. */
        TIMESTAMP,
        /** {@code Instant}. The type's zone only says how to show it. */
        TIMESTAMP_TZ,
        /** {@code String}. */
        STRING,
        /** {@code byte[]}. */
        BINARY,
        /** {@code ArrayList}. */
        LIST,
        /** {@code LinkedHashMap}. */
        MAP,
        /** {@code ArrayList} of the members, by position. */
        STRUCT,
        /** A table's column that has no Arrow form. The host fails the queries that select it, and no others. */
        UNSUPPORTED
    }

    public static final Type NULL = plain(Kind.NULL);
    public static final Type BOOLEAN = plain(Kind.BOOLEAN);
    public static final Type INT8 = plain(Kind.INT8);
    public static final Type INT16 = plain(Kind.INT16);
    public static final Type INT32 = plain(Kind.INT32);
    public static final Type INT64 = plain(Kind.INT64);
    public static final Type UINT8 = plain(Kind.UINT8);
    public static final Type UINT16 = plain(Kind.UINT16);
    public static final Type UINT32 = plain(Kind.UINT32);
    public static final Type UINT64 = plain(Kind.UINT64);
    public static final Type FLOAT32 = plain(Kind.FLOAT32);
    public static final Type FLOAT64 = plain(Kind.FLOAT64);
    public static final Type DATE = plain(Kind.DATE);
    public static final Type STRING = plain(Kind.STRING);
    public static final Type BINARY = plain(Kind.BINARY);

    private final Kind kind;
    private final int precision;
    private final int scale;
    private final TimeUnit unit;
    private final String label;
    private final List<Field> children;
    private final int depth;

    private Type(Kind kind, int precision, int scale, TimeUnit unit, String label, List<Field> children) {
        this.kind = kind;
        this.precision = precision;
        this.scale = scale;
        this.unit = unit;
        this.label = label;
        this.children = List.copyOf(children);
        int deepest = 0;
        for (Field child : children) {
            deepest = Math.max(deepest, child.type().depth + 1);
        }
        if (deepest > MAX_DEPTH) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED, "a type is nested more than " + MAX_DEPTH + " levels deep; flatten it");
        }
        this.depth = deepest;
    }

    private static Type plain(Kind kind) {
        return new Type(kind, 0, 0, null, null, List.of());
    }

    /** A 128-bit decimal up to precision 38, and a 256-bit one up to 76. The scale may be negative. */
    public static Type decimal(int precision, int scale) {
        return decimal(precision <= 38 ? Kind.DECIMAL128 : Kind.DECIMAL256, precision, scale);
    }

    /** A 256-bit decimal, whatever its precision. */
    public static Type decimal256(int precision, int scale) {
        return decimal(Kind.DECIMAL256, precision, scale);
    }

    private static Type decimal(Kind kind, int precision, int scale) {
        if (precision < 1 || precision > 76 || scale > precision || scale < Byte.MIN_VALUE) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED,
                    "DECIMAL(" + precision + "," + scale + ") is not a valid type: the precision is 1 to 76, and the"
                            + " scale is at most the precision");
        }
        return new Type(kind, precision, scale, null, null, List.of());
    }

    public static Type time(TimeUnit unit) {
        return new Type(Kind.TIME, 0, 0, Objects.requireNonNull(unit, "unit"), null, List.of());
    }

    public static Type timestamp(TimeUnit unit) {
        return new Type(Kind.TIMESTAMP, 0, 0, Objects.requireNonNull(unit, "unit"), null, List.of());
    }

    /** An instant, shown in the given zone: {@code UTC}, a region or an offset such as {@code +08:00}. */
    public static Type timestamp(TimeUnit unit, String zone) {
        Objects.requireNonNull(unit, "unit");
        return new Type(Kind.TIMESTAMP_TZ, 0, 0, unit, Objects.requireNonNull(zone, "zone"), List.of());
    }

    /** A list whose elements may be null. */
    public static Type list(Type element) {
        return new Type(Kind.LIST, 0, 0, null, null, List.of(new Field("item", element)));
    }

    /** A map whose values may be null. Keys never are. */
    public static Type map(Type key, Type value) {
        return new Type(Kind.MAP, 0, 0, null, null, List.of(new Field("key", key, false), new Field("value", value)));
    }

    public static Type struct(List<Field> members) {
        return new Type(Kind.STRUCT, 0, 0, null, null, members);
    }

    /** Stands for a type that cannot be read; {@code sourceName} is how the source spells it. */
    public static Type unsupported(String sourceName) {
        return new Type(Kind.UNSUPPORTED, 0, 0, null, Objects.requireNonNull(sourceName, "sourceName"), List.of());
    }

    public Kind kind() {
        return kind;
    }

    /** A decimal's precision; otherwise 0. */
    public int precision() {
        return precision;
    }

    /** A decimal's scale; otherwise 0. */
    public int scale() {
        return scale;
    }

    /** The unit of a time or a timestamp; otherwise null. */
    public TimeUnit unit() {
        return unit;
    }

    /** The zone of a {@link Kind#TIMESTAMP_TZ}; otherwise null. */
    public String zone() {
        return kind == Kind.TIMESTAMP_TZ ? label : null;
    }

    /** A list's element, a map's key and value, or a struct's members; otherwise empty. */
    public List<Field> children() {
        return children;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Type that
                && kind == that.kind
                && precision == that.precision
                && scale == that.scale
                && unit == that.unit
                && Objects.equals(label, that.label)
                && children.equals(that.children);
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, precision, scale, unit, label, children);
    }

    /** The type as SQL spells it, for messages. */
    @Override
    public String toString() {
        return switch (kind) {
            case INT8 -> "TINYINT";
            case INT16 -> "SMALLINT";
            case INT32 -> "INT";
            case INT64 -> "BIGINT";
            case UINT8 -> "TINYINT UNSIGNED";
            case UINT16 -> "SMALLINT UNSIGNED";
            case UINT32 -> "INT UNSIGNED";
            case UINT64 -> "BIGINT UNSIGNED";
            case FLOAT32 -> "FLOAT";
            case FLOAT64 -> "DOUBLE";
            case DECIMAL128, DECIMAL256 -> "DECIMAL(" + precision + "," + scale + ")";
            case TIME, TIMESTAMP -> kind + "(" + 3 * unit.ordinal() + ")";
            case TIMESTAMP_TZ -> "TIMESTAMP(" + 3 * unit.ordinal() + ") WITH TIME ZONE";
            case BINARY -> "VARBINARY";
            case LIST -> "ARRAY<" + children.get(0).type() + ">";
            case MAP -> "MAP<" + children.get(0).type() + "," + children.get(1).type() + ">";
            case STRUCT ->
                children.stream()
                        .map(member -> member.name() + ":" + member.type())
                        .collect(Collectors.joining(",", "STRUCT<", ">"));
            case UNSUPPORTED -> label;
            default -> kind.name();
        };
    }
}
