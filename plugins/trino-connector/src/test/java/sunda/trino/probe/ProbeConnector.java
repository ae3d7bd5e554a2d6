package sunda.trino.probe;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.airlift.slice.Slices;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.LazyBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorSplitSource.ConnectorSplitBatch;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.FixedPageSource;
import io.trino.spi.connector.FixedSplitSource;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.transaction.IsolationLevel;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeManager;
import io.trino.spi.type.VarcharType;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Logger;
import java.util.stream.Stream;

/**
 * Each table has one column, {@code v}. Schemas {@code exact} and {@code refused} have a table for each sample, by its
 * number. Schema {@code odd} has {@code wide}, {@code endless} and {@code blocked}.
 */
public final class ProbeConnector
        implements Connector, ConnectorMetadata, ConnectorSplitManager, ConnectorPageSourceProvider {
    public static final int WIDE_ROWS = 200;
    public static final int WIDE_BYTES = 1 << 20;

    public record Name(
            @JsonProperty("schema") String schema,
            @JsonProperty("table") String table) implements ConnectorTableHandle {}

    public record Value(@JsonProperty("type") Type type) implements ColumnHandle {}

    public record Part(@JsonProperty("number") int number) implements ConnectorSplit {
        @Override
        public Object getInfo() {
            return number;
        }

        @Override
        public long getRetainedSizeInBytes() {
            return Integer.BYTES;
        }
    }

    public enum Only implements ConnectorTransactionHandle {
        TRANSACTION
    }

    private final TypeManager types;

    ProbeConnector(TypeManager types) {
        this.types = types;
        log("started");
    }

    private void log(String event) {
        boolean own =
                Thread.currentThread().getContextClassLoader() == getClass().getClassLoader();
        Logger.getLogger("probe").info("probe " + event + (own ? "" : " under another loader"));
    }

    @Override
    public void shutdown() {
        log("shut down");
    }

    @Override
    public ConnectorTransactionHandle beginTransaction(IsolationLevel level, boolean readOnly, boolean autoCommit) {
        return Only.TRANSACTION;
    }

    @Override
    public ConnectorMetadata getMetadata(ConnectorSession session, ConnectorTransactionHandle transaction) {
        return this;
    }

    @Override
    public ConnectorSplitManager getSplitManager() {
        return this;
    }

    @Override
    public ConnectorPageSourceProvider getPageSourceProvider() {
        return this;
    }

    @Override
    public ConnectorTableHandle getTableHandle(
            ConnectorSession session,
            SchemaTableName name,
            Optional<ConnectorTableVersion> start,
            Optional<ConnectorTableVersion> end) {
        return new Name(name.getSchemaName(), name.getTableName());
    }

    @Override
    public ConnectorTableMetadata getTableMetadata(ConnectorSession session, ConnectorTableHandle table) {
        Name name = (Name) table;
        return new ConnectorTableMetadata(
                new SchemaTableName(name.schema(), name.table()), List.of(new ColumnMetadata("v", type(name))));
    }

    @Override
    public Map<String, ColumnHandle> getColumnHandles(ConnectorSession session, ConnectorTableHandle table) {
        return Map.of("V", new Value(type((Name) table)));
    }

    private Type type(Name name) {
        return name.schema().equals("odd")
                ? VarcharType.VARCHAR
                : types.fromSqlType(sample(name).type());
    }

    private static Samples.Sample sample(Name name) {
        return (name.schema().equals("exact") ? Samples.EXACT : Samples.REFUSED).get(Integer.parseInt(name.table()));
    }

    @Override
    public ConnectorSplitSource getSplits(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorTableHandle table,
            DynamicFilter filter,
            Constraint constraint) {
        if (!((Name) table).table().equals("endless")) {
            return new FixedSplitSource(new Part(0));
        }
        return new ConnectorSplitSource() {
            private int asked;

            /** Every other answer is empty, and the rest are too long. */
            @Override
            public CompletableFuture<ConnectorSplitBatch> getNextBatch(int max) {
                List<ConnectorSplit> splits = Collections.nCopies(asked++ % 2 * (max + 1), new Part(asked));
                return CompletableFuture.completedFuture(new ConnectorSplitBatch(splits, false));
            }

            @Override
            public boolean isFinished() {
                return false;
            }

            @Override
            public void close() {
                log("closed its splits");
            }
        };
    }

    @Override
    public ConnectorPageSource createPageSource(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorSplit split,
            ConnectorTableHandle table,
            List<ColumnHandle> columns,
            DynamicFilter filter) {
        Name name = (Name) table;
        Type type = ((Value) columns.get(0)).type();
        return switch (name.table()) {
            case "wide" ->
                new FixedPageSource(List.of(new Page(
                        RunLengthEncodedBlock.create(type, Slices.utf8Slice("x".repeat(WIDE_BYTES)), WIDE_ROWS))));
            case "endless" -> new Barren(ConnectorPageSource.NOT_BLOCKED);
            case "blocked" -> new Barren(new CompletableFuture<>());
            default -> new FixedPageSource(everyEncoding(type, sample(name).held()));
        };
    }

    /** A page of each kind of block. V is the value and N is NULL: VN, VN, VVV, NN, VN. */
    private static List<Page> everyEncoding(Type type, Object value) {
        Block four = Samples.block(type, Arrays.asList(value, null, value, null));
        return Stream.of(
                        four.getRegion(2, 2),
                        DictionaryBlock.create(2, four, new int[] {2, 1}),
                        RunLengthEncodedBlock.create(four.getSingleValueBlock(0), 3),
                        RunLengthEncodedBlock.create(four.getSingleValueBlock(1), 2),
                        new LazyBlock(2, () -> four.copyRegion(0, 2)))
                .map(Page::new)
                .toList();
    }

    /** It never gives a page, and never ends. */
    private record Barren(CompletableFuture<?> isBlocked) implements ConnectorPageSource {
        @Override
        public Page getNextPage() {
            return null;
        }

        @Override
        public boolean isFinished() {
            return false;
        }

        @Override
        public long getCompletedBytes() {
            return 0;
        }

        @Override
        public long getReadTimeNanos() {
            return 0;
        }

        @Override
        public long getMemoryUsage() {
            return 0;
        }

        @Override
        public void close() {}
    }
}
