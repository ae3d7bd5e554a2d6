package sunda.spi.internal;

import sunda.spi.Field;
import sunda.spi.Type;

/**
 * The descriptor of a batch: 64-bit words in the host's memory, mirrored by {@code src/exchange/layout.rs}.
 *
 * <p>A header is followed by one node for each column, each followed by the nodes of its children; a map's children are
 * its keys and values. Buffers are in Arrow's layout, start at row 0, and bitmaps are padded to whole 64-bit words. In
 * a batch that Java writes, validity bits start set and boolean values start clear, and every other slot below the
 * final length must be written, those of null rows too.
 */
public final class Layout {
    public static final int ROWS = 0;
    public static final int MAX_ROWS = 8;
    public static final int MAX_BYTES = 16;
    public static final int HEADER_BYTES = 24;

    public static final int LENGTH = 0;
    /** 0 when the column has no nulls. */
    public static final int VALIDITY = 8;
    /** Fixed-width values, a boolean's bits, or 32-bit offsets. */
    public static final int VALUES = 16;
    /** The bytes of strings and binary values. */
    public static final int DATA = 24;

    public static final int ROW_CAPACITY = 32;
    public static final int DATA_CAPACITY = 40;
    /** Not 0 when the column holds one value that stands for every row. */
    public static final int CONSTANT = 48;

    public static final int NODE_BYTES = 56;

    private Layout() {}

    /** The bytes that a row takes in the values buffer; 0 for bits, and for types without that buffer. */
    public static int width(Type type) {
        return switch (type.kind()) {
            case INT8, UINT8 -> 1;
            case INT16, UINT16 -> 2;
            case INT32, UINT32, FLOAT32, DATE, STRING, BINARY, LIST, MAP -> 4;
            case INT64, UINT64, FLOAT64, TIMESTAMP, TIMESTAMP_TZ -> 8;
            case TIME -> type.unit().perSecond() <= 1_000 ? 4 : 8;
            case DECIMAL128 -> 16;
            case DECIMAL256 -> 32;
            case NULL, BOOLEAN, STRUCT, UNSUPPORTED -> 0;
        };
    }

    /** The number of nodes that a column of this type takes. */
    public static int nodeCount(Type type) {
        int count = 1;
        for (Field child : type.children()) {
            count += nodeCount(child.type());
        }
        return count;
    }

    /** The bytes of a row's fixed-width part, members of structs included. */
    static int rowBytes(Type type) {
        int bytes = width(type);
        if (type.kind() == Type.Kind.STRUCT) {
            for (Field member : type.children()) {
                bytes += rowBytes(member.type());
            }
        }
        return bytes;
    }

    /** Whether the values are plain integers: of an integer type, or days or ticks of time. */
    static boolean isIntegral(Type type) {
        return switch (type.kind()) {
            case DATE, TIME, TIMESTAMP, TIMESTAMP_TZ -> true;
            default -> isInteger(type);
        };
    }

    static boolean isInteger(Type type) {
        return isUnsigned(type)
                || switch (type.kind()) {
                    case INT8, INT16, INT32, INT64 -> true;
                    default -> false;
                };
    }

    static boolean isUnsigned(Type type) {
        return switch (type.kind()) {
            case UINT8, UINT16, UINT32, UINT64 -> true;
            default -> false;
        };
    }
}
