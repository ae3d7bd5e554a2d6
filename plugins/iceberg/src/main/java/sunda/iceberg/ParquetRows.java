package sunda.iceberg;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import sunda.spi.BatchWriter;

/** Copies a Parquet file a column at a time. It owns the file. */
final class ParquetRows implements Rows {
    private final ParquetFile file;
    private final Map<String, Long> statistics;
    /** Null for a constant. */
    private final ParquetColumn[] columns;

    private final ValueWriter[] constantWriters;
    private final Object[] constants;
    /** The columns that are copied a row at a time. */
    private int[] varying;

    private Predicate<BlockMetaData> mayMatch;
    private int nextGroup;
    private long leftInGroup;

    ParquetRows(ParquetFile file, Map<String, Long> statistics) {
        this.file = file;
        this.statistics = statistics;
        columns = new ParquetColumn[file.columns().size()];
        constantWriters = file.columns().stream()
                .map(column -> ValueWriter.of(column.type()))
                .toArray(ValueWriter[]::new);
        constants = file.columns().stream().map(file::constant).toArray();
    }

    @Override
    public boolean fill(BatchWriter batch, long most) throws IOException {
        while (!batch.isFull() && batch.rowCount() < most) {
            if (leftInGroup == 0 && !openGroup()) {
                return false;
            }
            int count = (int) Math.min(Math.min(leftInGroup, most - batch.rowCount()), batch.remainingRows());
            for (ParquetColumn column : columns) {
                count = column == null ? count : Math.min(count, column.ready());
            }
            count = copy(batch, count);
            batch.endRows(count);
            leftInGroup -= count;
        }
        return true;
    }

    /** Values of any length go first, a row at a time, since they decide how many rows fit the batch's bytes. */
    private int copy(BatchWriter batch, int most) {
        int count = varying.length == 0 ? most : 0;
        while (count < most && (count == 0 || !batch.isFull())) {
            for (int i : varying) {
                if (columns[i] == null) {
                    constantWriters[i].append(batch.column(i), constants[i]);
                } else {
                    columns[i].copyBytes(batch.column(i));
                }
            }
            count++;
        }
        for (int i = 0; i < columns.length; i++) {
            if (columns[i] != null && !columns[i].hasBytes()) {
                columns[i].copyNumbers(batch.column(i), count);
            }
        }
        return count;
    }

    private boolean openGroup() throws IOException {
        if (mayMatch == null) {
            mayMatch = file.rowGroupFilter();
            file.leaveOutOtherColumns();
        }
        List<BlockMetaData> groups = file.reader().getRowGroups();
        while (nextGroup < groups.size()) {
            int index = nextGroup++;
            boolean wanted = groups.get(index).getRowCount() > 0 && mayMatch.test(groups.get(index));
            statistics.merge(wanted ? "row_groups_read" : "row_groups_skipped", 1L, Long::sum);
            if (wanted) {
                leftInGroup = groups.get(index).getRowCount();
                readGroup(index);
                return true;
            }
        }
        return false;
    }

    private void readGroup(int index) throws IOException {
        // The last group's pages may go before the next one's are read.
        Arrays.fill(columns, null);
        PageReadStore pages = null;
        for (int i = 0; i < columns.length; i++) {
            NestedField column = file.columns().get(i);
            if (!file.isConstant(column)) {
                pages = pages == null ? file.reader().readRowGroup(index) : pages;
                ColumnDescriptor descriptor = file.descriptor(column);
                columns[i] = new ParquetColumn(
                        column.type(), descriptor, new ParquetPages(descriptor, pages.getPageReader(descriptor)));
            }
        }
        varying = IntStream.range(0, columns.length)
                .filter(i -> columns[i] == null || columns[i].hasBytes())
                .toArray();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
