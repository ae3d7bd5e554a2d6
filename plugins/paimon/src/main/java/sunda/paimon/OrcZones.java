package sunda.paimon;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.List;
import java.util.TimeZone;
import org.apache.hadoop.conf.Configuration;
import org.apache.paimon.data.DataGetters;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.format.OrcOptions;
import org.apache.paimon.format.orc.OrcReaderFactory;
import org.apache.paimon.fs.Path;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataFilePathFactory;
import org.apache.paimon.shade.org.apache.orc.Reader;
import org.apache.paimon.shade.org.apache.orc.StripeInformation;
import org.apache.paimon.shade.org.apache.orc.impl.RecordReaderImpl;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeChecks;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.RowType;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/**
 * Paimon passes ORC's timestamps through the JVM's zone, both ways. This refuses the values that would move because the
 * writer's zone was another: every instant in the legacy form, and a wall-clock time that the JVM's zone skips.
 */
final class OrcZones {
    private final ZoneId own = ZoneId.systemDefault();
    private final ZoneRules rules = own.getRules();
    private final FileStoreTable table;
    private final RowType row;
    private final boolean legacyInstants;
    private final boolean skippedTimes;

    OrcZones(FileStoreTable table, RowType row) {
        this.table = table;
        this.row = row;
        legacyInstants = holds(row, DataTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
                && table.coreOptions().toConfiguration().get(OrcOptions.ORC_TIMESTAMP_LTZ_LEGACY_TYPE);
        skippedTimes = !rules.isFixedOffset() && holds(row, DataTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE);
    }

    private static boolean holds(DataType type, DataTypeRoot root) {
        return type.is(root) || Types.children(type).stream().anyMatch(child -> holds(child, root));
    }

    /** Says whether the split's rows must go through {@link #checked}. */
    boolean inspect(DataSplit split) throws IOException {
        if (!legacyInstants && !skippedTimes) {
            return false;
        }
        DataFilePathFactory paths =
                table.store().pathFactory().createDataFilePathFactory(split.partition(), split.bucket());
        for (DataFileMeta file : split.dataFiles()) {
            Path path = paths.toPath(file);
            String zone = file.fileFormat().equals("orc") ? writerZone(path) : "";
            if (!zone.isEmpty() && !TimeZone.getTimeZone(zone).hasSameRules(TimeZone.getDefault())) {
                if (legacyInstants) {
                    throw new PluginException(
                            ErrorKind.UNSUPPORTED,
                            path
                                    + " holds instants in Paimon's legacy ORC form, which reads exactly only in the writer's zone; set time_zone to "
                                    + zone + ", or select the other columns");
                }
                return true;
            }
        }
        return false;
    }

    /** Empty when the file does not say: ORC records it only beside a wall-clock column. */
    private String writerZone(Path path) throws IOException {
        try (Reader file = OrcReaderFactory.createReader(new Configuration(false), table.fileIO(), path, null)) {
            List<StripeInformation> stripes = file.getStripes();
            // An empty range loads no stripe.
            try (RecordReaderImpl footers = (RecordReaderImpl) file.rows(new Reader.Options().range(0, 0))) {
                return stripes.isEmpty()
                        ? ""
                        : footers.readStripeFooter(stripes.get(0)).getWriterTimezone();
            }
        }
    }

    InternalRow checked(InternalRow values) {
        checkMembers(values, row);
        return values;
    }

    private void checkMembers(InternalRow values, RowType type) {
        for (int i = 0; i < type.getFieldCount(); i++) {
            check(values, i, type.getTypeAt(i));
        }
    }

    private void check(DataGetters from, int position, DataType type) {
        if (from.isNullAt(position)) {
            return;
        }
        switch (type.getTypeRoot()) {
            case TIMESTAMP_WITHOUT_TIME_ZONE ->
                checkTime(from.getTimestamp(position, DataTypeChecks.getPrecision(type))
                        .toLocalDateTime());
            case ROW -> checkMembers(from.getRow(position, DataTypeChecks.getFieldCount(type)), (RowType) type);
            case ARRAY ->
                checkElements(from.getArray(position), Types.children(type).get(0));
            case MAP, MULTISET -> {
                checkElements(
                        from.getMap(position).keyArray(), Types.children(type).get(0));
                checkElements(
                        from.getMap(position).valueArray(), Types.children(type).get(1));
            }
            default -> {}
        }
    }

    private void checkElements(InternalArray elements, DataType type) {
        for (int i = 0; i < elements.size(); i++) {
            check(elements, i, type);
        }
    }

    /** A skipped time arrives just before or just after its gap, where it cannot be told from a time that was stored. */
    private void checkTime(LocalDateTime time) {
        Instant instant = time.atZone(own).toInstant();
        for (ZoneOffsetTransition near :
                Arrays.asList(rules.previousTransition(instant.plusNanos(1)), rules.nextTransition(instant))) {
            if (near != null
                    && near.isGap()
                    && Duration.between(near.getInstant(), instant).abs().compareTo(near.getDuration()) <= 0) {
                throw new PluginException(
                        ErrorKind.INVALID_VALUE,
                        "an ORC file from another zone gave the timestamp " + time + ", which a clock change in " + own
                                + " may have moved; set time_zone to UTC");
            }
        }
    }
}
