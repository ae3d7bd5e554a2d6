package sunda.jdbc;

import java.sql.DatabaseMetaData;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sunda.spi.Type;

/** ClickHouse. Experimental. */
final class ClickHouseDialect extends Dialect {
    private static final Pattern WRAPPER = Pattern.compile("(?:NULLABLE|LOWCARDINALITY)\\((.*)\\)");
    private static final int DIGITS_OF_128_BITS = 39;

    /** 256-bit integers have up to 78, and those that do not fit are errors. */
    private static final int MAX_DIGITS = 76;

    @Override
    Mapping mapping(SourceType type) {
        return switch (baseName(type.name())) {
            case "BOOL" -> new Mapping(Type.BOOLEAN, CellReaders::readBoolean);
            case "INT8" -> new Mapping(Type.INT8, CellReaders::readLong);
            case "INT16", "UINT8" -> new Mapping(Type.INT16, CellReaders::readLong);
            case "INT32", "UINT16" -> new Mapping(Type.INT32, CellReaders::readLong);
            case "INT64", "UINT32" -> new Mapping(Type.INT64, CellReaders::readLong);
            case "UINT64" -> new Mapping(Type.UINT64, CellReaders::readBigInteger);
            case "INT128", "UINT128" -> new Mapping(Type.decimal(DIGITS_OF_128_BITS, 0), CellReaders::readBigInteger);
            case "INT256", "UINT256" -> new Mapping(Type.decimal(MAX_DIGITS, 0), CellReaders::readBigInteger);
            case "FLOAT32" -> new Mapping(Type.FLOAT32, CellReaders::readFloat);
            case "FLOAT64" -> new Mapping(Type.FLOAT64, CellReaders::readDouble);
            case "DECIMAL", "DECIMAL32", "DECIMAL64", "DECIMAL128", "DECIMAL256" ->
                new Mapping(StandardTypes.decimal(type), CellReaders::readDecimal);
            case "STRING", "FIXEDSTRING", "UUID", "ENUM8", "ENUM16" -> StandardTypes.STRING;
            case "DATE", "DATE32" -> new Mapping(Type.DATE, CellReaders::readDate);
            // Both hold instants, and their zone only says how to show them.
            case "DATETIME", "DATETIME64" ->
                new Mapping(Type.timestamp(timeUnit(type.scale()), "UTC"), CellReaders::readInstant);
            default -> Mapping.unsupported(type);
        };
    }

    private static String baseName(String name) {
        Matcher wrapper = WRAPPER.matcher(name);
        return wrapper.matches() ? baseName(wrapper.group(1)) : name.replaceFirst("(?s)\\(.*", "");
    }

    /** The driver writes parameters into the SQL, where a fraction is a float. NULL IN (...) is false, not unknown. */
    @Override
    Comparability comparability(SourceType type) {
        return switch (mapping(type).type().kind()) {
            case INT8, INT16, INT32, INT64, UINT64 ->
                type.name().contains("NULLABLE") ? Comparability.NULLS : Comparability.ORDER;
            case UNSUPPORTED -> Comparability.NONE;
            default -> Comparability.NULLS;
        };
    }

    /** A backslash escapes in a name too. */
    @Override
    String quote(DatabaseMetaData metadata, String name) {
        return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`";
    }

    @Override
    Optional<String> limitClause() {
        return Optional.of("LIMIT ?");
    }
}
