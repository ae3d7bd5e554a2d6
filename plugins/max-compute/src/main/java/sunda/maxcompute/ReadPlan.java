package sunda.maxcompute;

import com.aliyun.odps.Column;
import com.aliyun.odps.Partition;
import com.aliyun.odps.PartitionSpec;
import com.aliyun.odps.table.configuration.SplitOptions;
import com.aliyun.odps.table.read.TableBatchReadSession;
import com.aliyun.odps.table.read.TableReadSessionBuilder;
import com.aliyun.odps.table.read.split.InputSplitAssigner;
import com.aliyun.odps.table.read.split.impl.RowRangeInputSplitAssigner;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import sunda.spi.ErrorKind;
import sunda.spi.Field;
import sunda.spi.FilterSupport;
import sunda.spi.PluginException;
import sunda.spi.ScanPlan;
import sunda.spi.ScanRequest;

/** Prunes partitions and opens a read session when splits are first asked for, then deals the session out. */
final class ReadPlan implements ScanPlan {
    private final Settings settings;
    private final Supplier<Service> services;
    private final Description table;
    private final ScanRequest request;
    private final Pruning pruning;
    private final Map<String, Long> statistics = new ConcurrentHashMap<>();
    private Iterator<Split> splits;

    ReadPlan(Settings settings, Supplier<Service> services, Description table, ScanRequest request) {
        table.checkStored();
        request.columns().forEach(column -> table.field(column.name()));
        this.settings = settings;
        this.services = services;
        this.table = table;
        this.request = request;
        pruning = new Pruning(table.partitionKeys());
    }

    @Override
    public List<FilterSupport> filterSupport() {
        return request.filters().stream()
                .map(filter -> pruning.canUse(filter) ? FilterSupport.INEXACT : FilterSupport.UNHANDLED)
                .toList();
    }

    @Override
    public String scanner() {
        return MaxComputePlugin.READER;
    }

    @Override
    public Map<String, String> scannerProperties() {
        return settings.properties();
    }

    @Override
    public List<byte[]> nextSplits(int max) {
        if (splits == null) {
            Service service = services.get();
            splits = service.call("open a read session on " + table.name(), () -> open(service));
        }
        List<byte[]> some = new ArrayList<>();
        while (some.size() < max && splits.hasNext()) {
            some.add(splits.next().encode());
        }
        return some;
    }

    @Override
    public Map<String, Long> statistics() {
        return Map.copyOf(statistics);
    }

    @Override
    public String describe() {
        return table.name();
    }

    private Iterator<Split> open(Service service) throws IOException {
        TableReadSessionBuilder builder = new TableReadSessionBuilder()
                .identifier(settings.identifier())
                .withSettings(service.environment())
                .withSplitOptions(splitOptions());
        if (!table.partitionKeys().isEmpty() && !choosePartitions(service, builder)) {
            return Collections.emptyIterator();
        }
        List<String> data = wanted(table.data());
        List<String> keys = wanted(table.partitionKeys());
        if (data.isEmpty() && keys.isEmpty()) {
            // Naming no column may mean all of them.
            data = List.of(table.data().get(0).getName());
        }
        TableBatchReadSession session =
                builder.requiredDataColumns(data).requiredPartitionColumns(keys).buildBatchReadSession();
        return divide(session.getId(), session.getInputSplitAssigner());
    }

    private SplitOptions splitOptions() {
        SplitOptions.Builder options = SplitOptions.newBuilder();
        return (settings.splitsByRows ? options.SplitByRowOffset() : options.SplitByByteSize(settings.splitBytes))
                .build();
    }

    /** False when there is none to read, which a session cannot be told: naming no partition means all of them. */
    private boolean choosePartitions(Service service, TableReadSessionBuilder builder) {
        List<PartitionSpec> chosen = new ArrayList<>();
        long total = 0;
        for (Iterator<Partition> all = service.table().getPartitionIterator(); all.hasNext(); total++) {
            PartitionSpec partition = all.next().getPartitionSpec();
            if (pruning.mayMatch(request.filters(), partition)) {
                chosen.add(partition);
            }
        }
        boolean pruned = chosen.size() < total && chosen.stream().allMatch(ReadPlan::canBeNamed);
        if (pruned) {
            builder.requiredPartitions(chosen);
        }
        statistics.put("partitions_total", total);
        statistics.put("partitions_read", pruned ? chosen.size() : total);
        return !chosen.isEmpty();
    }

    /** The SDK sends {@code key=value/key=value}, and has no escapes. */
    private static boolean canBeNamed(PartitionSpec partition) {
        return partition.keys().stream()
                .map(partition::get)
                .allMatch(value -> value.matches("[^/,='\"]+") && value.equals(value.trim()));
    }

    private List<String> wanted(List<Column> columns) {
        Set<String> names = request.columns().stream().map(Field::name).collect(Collectors.toSet());
        return columns.stream().map(Column::getName).filter(names::contains).toList();
    }

    private Iterator<Split> divide(String session, InputSplitAssigner assigner) {
        if (!settings.splitsByRows) {
            return IntStream.range(0, assigner.getSplitsCount())
                    .mapToObj(index -> new Split(session, index, Split.UNCOUNTED))
                    .iterator();
        }
        if (!(assigner instanceof RowRangeInputSplitAssigner)) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED,
                    "MaxCompute gave no row count for " + table.name() + "; set 'mc.split_strategy' to byte_size");
        }
        long limit = request.filters().isEmpty() ? request.limit().orElse(Long.MAX_VALUE) : Long.MAX_VALUE;
        long rows = Math.min(assigner.getTotalRowCount(), limit);
        long step = settings.splitRows;
        return LongStream.iterate(0, start -> start < rows, start -> start + step)
                .mapToObj(start -> new Split(session, start, Math.min(step, rows - start)))
                .iterator();
    }
}
