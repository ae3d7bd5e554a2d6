package sunda.hudi;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.NoSuchElementException;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.avro.HoodieAvroReaderContext;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.parquet.column.page.PageReadStore;

/** Has Hudi read base files and Parquet log blocks through {@link ParquetRecords}. */
final class MergeContext extends HoodieAvroReaderContext {
    private final SchemaHistory history;
    private final Progress progress;

    MergeContext(HoodieTableMetaClient client, SchemaHistory history, Progress progress) {
        super(client.getStorage().getConf(), client.getTableConfig(), Option.empty(), Option.empty());
        this.history = history;
        this.progress = progress;
    }

    @Override
    public ClosableIterator<IndexedRecord> getFileRecordIterator(
            StoragePath path, long start, long length, HoodieSchema written, HoodieSchema wanted, HoodieStorage storage)
            throws IOException {
        // A log block's records are brought up to date afterwards, by the buffer.
        Lineage lineage =
                FSUtils.isLogFile(path) ? Lineage.BY_NAME : history.lineage(FSUtils.getCommitTime(path.getName()));
        ParquetFile file =
                new ParquetFile(new Path(path.toUri()), storage.getConf().unwrapAs(Configuration.class), progress);
        try {
            return new Records(file, new ParquetRecords(file.schema(), wanted.toAvroSchema(), lineage));
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    private final class Records implements ClosableIterator<IndexedRecord> {
        private final ParquetFile file;
        private final ParquetRecords records;
        private long leftInGroup;

        Records(ParquetFile file, ParquetRecords records) {
            this.file = file;
            this.records = records;
            file.select(records.storedNames());
        }

        @Override
        public boolean hasNext() {
            // One batch may pass over any number of deleted rows.
            progress.checkCancelled();
            try {
                PageReadStore pages = leftInGroup == 0 ? file.nextGroup() : null;
                if (pages != null) {
                    leftInGroup = pages.getRowCount();
                    records.start(pages, file.createdBy());
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return leftInGroup > 0;
        }

        @Override
        public IndexedRecord next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            leftInGroup--;
            return records.next();
        }

        @Override
        public void close() {
            try {
                file.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
