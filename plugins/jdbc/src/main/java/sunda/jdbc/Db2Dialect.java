package sunda.jdbc;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import sunda.spi.TimeUnit;
import sunda.spi.Type;

/** Db2, through IBM's JCC driver. Experimental. */
final class Db2Dialect extends Dialect {
    @Override
    boolean drainsOnClose() {
        return false;
    }

    /** Many releases of the driver lack java.time, and java.sql's classes apply the JVM's zone, so times come as text. */
    @Override
    Mapping mapping(SourceType type) {
        return switch (type.name()) {
            case "DECFLOAT" -> new Mapping(StandardTypes.decimal(type), CellReaders::readDecimal);
            case "XML" -> StandardTypes.STRING;
            case "DATE" -> new Mapping(Type.DATE, CellReaders.parsing(LocalDate::parse));
            case "TIME" ->
                new Mapping(
                        Type.time(TimeUnit.SECOND),
                        CellReaders.parsing(text -> LocalTime.parse(text.replace('.', ':'))));
            case "TIMESTAMP" ->
                new Mapping(
                        Type.timestamp(StandardTypes.unitOf(type.scale())), CellReaders.parsing(Db2Dialect::timestamp));
            default -> super.mapping(type);
        };
    }

    /** Takes JDBC's form and Db2's own, 2024-03-10-02.30.00.000000. Digits past the ninth must be zeros. */
    static LocalDateTime timestamp(String text) {
        String iso =
                text.replaceFirst("^(.{10}).(\\d\\d).(\\d\\d).", "$1T$2:$3:").replaceFirst("(\\.\\d{9})0+$", "$1");
        return LocalDateTime.parse(iso);
    }

    @Override
    Comparability comparability(SourceType type) {
        return switch (mapping(type).type().kind()) {
            case DATE, TIME, TIMESTAMP -> Comparability.NULLS;
            default -> super.comparability(type);
        };
    }
}
