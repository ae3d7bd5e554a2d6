package sunda.hive.read;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import org.apache.hadoop.hive.common.type.CalendarUtils;
import org.apache.hadoop.hive.ql.io.parquet.timestamp.NanoTime;
import org.apache.hadoop.hive.ql.io.parquet.timestamp.NanoTimeUtils;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.api.Binary;

/** The zone and the calendar that a Parquet file's writer used. */
final class ParquetTimes {
    private static final int JULIAN_DAY_OF_1970 = 2_440_588;
    private static final long SECONDS_PER_DAY = 86_400;

    /** From here on, Java's old and new date classes agree. */
    private static final long FIRST_MODERN_DAY = LocalDate.of(1901, 1, 1).toEpochDay();

    private final ZoneId int96Zone;
    private final boolean hybridDates;
    private final boolean hybridTimestamps;
    private final boolean oldInt96;
    private final boolean legacyZones;

    /** @param zone stands for the writer's, if a Java writer shifted its timestamps and did not say by what */
    ParquetTimes(FileMetaData file, ZoneId zone) {
        Map<String, String> notes = file.getKeyValueMetaData();
        boolean java = String.valueOf(file.getCreatedBy()).startsWith("parquet-mr");
        String writerZone = notes.get("writer.time.zone");
        int96Zone = writerZone != null ? ZoneId.of(writerZone, ZoneId.SHORT_IDS) : java ? zone : ZoneOffset.UTC;
        String spark = notes.get("org.apache.spark.version");
        boolean oldSpark =
                spark == null ? notes.containsKey("org.apache.spark.sql.parquet.row.metadata") : spark.startsWith("2.");
        hybridTimestamps = oldSpark || notes.containsKey("org.apache.spark.legacyDateTime");
        boolean likeHive = java && spark == null && !notes.containsKey("iceberg.schema");
        String proleptic = notes.get("writer.date.proleptic");
        hybridDates = proleptic == null ? likeHive || hybridTimestamps : !Boolean.parseBoolean(proleptic);
        oldInt96 = likeHive
                || oldSpark
                || notes.containsKey("org.apache.spark.legacyINT96")
                || spark != null && spark.startsWith("3.0.");
        String legacy = notes.get("writer.zone.conversion.legacy");
        legacyZones = legacy == null ? writerZone == null : Boolean.parseBoolean(legacy);
    }

    LocalDate date(int days) {
        return LocalDate.ofEpochDay(hybridDates ? CalendarUtils.convertDateToProleptic(days) : days);
    }

    Instant instant(long value, long perSecond) {
        Instant instant = Instant.ofEpochSecond(
                Math.floorDiv(value, perSecond), Math.floorMod(value, perSecond) * (1_000_000_000 / perSecond));
        long day = Math.floorDiv(instant.getEpochSecond(), SECONDS_PER_DAY);
        return hybridTimestamps && day < FIRST_MODERN_DAY
                ? instant.plusSeconds(
                        (CalendarUtils.convertDateToProleptic(Math.toIntExact(day)) - day) * SECONDS_PER_DAY)
                : instant;
    }

    Instant int96Instant(Binary value) {
        NanoTime time = NanoTime.fromBinary(value);
        return Instant.ofEpochSecond(
                ((long) time.getJulianDay() - JULIAN_DAY_OF_1970) * SECONDS_PER_DAY, time.getTimeOfDayNanos());
    }

    LocalDateTime int96(Binary value) {
        Instant instant = int96Instant(value);
        return oldInt96 && instant.getEpochSecond() < FIRST_MODERN_DAY * SECONDS_PER_DAY
                ? Casts.dateTime(NanoTimeUtils.getTimestamp(NanoTime.fromBinary(value), int96Zone, legacyZones))
                : LocalDateTime.ofInstant(instant, int96Zone);
    }
}
