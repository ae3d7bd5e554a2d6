package sunda.hudi;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.HoodieReaderContext;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.log.HoodieLogFormat;
import org.apache.hudi.common.table.log.HoodieMergedLogRecordReader;
import org.apache.hudi.common.table.log.block.HoodieCorruptBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.common.table.read.BaseFileUpdateCallback;
import org.apache.hudi.common.table.read.HoodieReadStats;
import org.apache.hudi.common.table.read.InputSplit;
import org.apache.hudi.common.table.read.ReaderParameters;
import org.apache.hudi.common.table.read.UpdateProcessor;
import org.apache.hudi.common.table.read.buffer.FileGroupRecordBufferLoader;
import org.apache.hudi.common.table.read.buffer.HoodieFileGroupRecordBuffer;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.storage.HoodieStorage;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Reads a slice's logs into a {@link LogBuffer}, and fails where Hudi would pass over committed data. */
record LogLoader(Slice slice, SchemaHistory history, Progress progress)
        implements FileGroupRecordBufferLoader<IndexedRecord> {
    private static final int STREAM_BUFFER_BYTES = 1 << 20;

    @Override
    public Pair<HoodieFileGroupRecordBuffer<IndexedRecord>, List<String>> getRecordBuffer(
            HoodieReaderContext<IndexedRecord> context,
            HoodieStorage storage,
            InputSplit split,
            List<String> orderingFields,
            HoodieTableMetaClient client,
            TypedProperties properties,
            ReaderParameters parameters,
            HoodieReadStats stats,
            Option<BaseFileUpdateCallback<IndexedRecord>> callback) {
        UpdateProcessor<IndexedRecord> updates = UpdateProcessor.create(stats, context, false, callback, properties);
        LogBuffer buffer = new LogBuffer(context, client, properties, orderingFields, updates, history, progress);
        boolean loaded = false;
        try (HoodieMergedLogRecordReader<IndexedRecord> logs = HoodieMergedLogRecordReader.<IndexedRecord>newBuilder()
                .withHoodieReaderContext(context)
                .withStorage(storage)
                .withLogFiles(split.getLogFiles())
                .withBufferSize(STREAM_BUFFER_BYTES)
                .withPartition(split.getPartitionPath())
                .withRecordBuffer(buffer)
                .withMetaClient(client)
                .build()) {
            if (logs.getTotalCorruptBlocks() > 0) {
                for (HoodieLogFile file : split.getLogFiles()) {
                    checkDamage(storage, file, logs.getTotalRollbacks() > 0);
                }
            }
            progress.add("log_files", split.getLogFiles().size());
            progress.add("log_blocks", logs.getTotalValidLogBlocks());
            progress.add("log_records", logs.getTotalLogRecords());
            progress.add("spilled_bytes", buffer.spilledBytes());
            loaded = true;
            return Pair.of(buffer, logs.getValidBlockInstants());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            if (!loaded) {
                buffer.close();
            }
        }
    }

    /** A writer that died leaves a broken block, rightly skipped. It lies outside all that was committed. */
    private void checkDamage(HoodieStorage storage, HoodieLogFile file, boolean rolledBack) throws IOException {
        List<Slice.Extent> committed = slice.logs().stream()
                .filter(log -> log.name().equals(file.getFileName()))
                .flatMap(log -> log.committed().stream())
                .toList();
        try (HoodieLogFormat.Reader blocks = HoodieLogFormat.newReader(storage, file, null)) {
            long start = 0;
            while (blocks.hasNext()) {
                HoodieLogBlock block = blocks.next();
                long from = start;
                if (block instanceof HoodieCorruptBlock
                        && (!slice.extentsComplete() && !rolledBack
                                || committed.stream()
                                        .anyMatch(extent -> extent.start() <= from && from < extent.end()))) {
                    throw new PluginException(
                            ErrorKind.EXTERNAL,
                            file.getPath() + " is damaged or truncated: the block at byte " + from
                                    + " cannot be read; restore the file");
                }
                start = block.getBlockContentLocation().get().getBlockEndPos();
            }
        }
    }
}
