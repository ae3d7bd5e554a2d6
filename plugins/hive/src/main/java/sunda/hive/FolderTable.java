package sunda.hive;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import sunda.hadoop.Storage;
import sunda.hive.plan.PlanSettings;
import sunda.hive.plan.Planner;
import sunda.hive.plan.TableCaches;
import sunda.hive.read.Formats;
import sunda.hive.read.HiveTypes;
import sunda.hive.read.Layout;
import sunda.spi.Field;
import sunda.spi.FilterSupport;
import sunda.spi.ScanPlan;
import sunda.spi.ScanRequest;
import sunda.spi.Table;
import sunda.spi.TableDefinition;

/** A table without a metastore: a file, or the files under a folder. Nothing of it is cached. It owns its storage. */
record FolderTable(
        Storage storage, TableCaches listing, String location, Layout layout, FolderKeys keys, FolderColumns found)
        implements Table {
    private static final String LOCATION = "location";
    private static final String FORMAT = "format";
    private static final String SERDE = "serde";

    static FolderTable open(TableDefinition definition, Planner planner) {
        UserProperties options = new UserProperties(
                definition.options(), List.of(LOCATION, FORMAT, SERDE, UserProperties.TIMESTAMP_UNIT));
        String location = options.required(LOCATION, "the table's file or folder");
        Layout layout = layout(options, definition.columns());
        TableCaches listing =
                planner.uncached(PlanSettings.read(definition.options())).table("", "");
        try (Storage storage = Storage.open(definition.options())) {
            FolderKeys keys = new FolderKeys(folderAt(storage, location));
            FolderColumns columns = definition.columns().isEmpty()
                    ? FolderColumns.inferred(layout, storage, listing, location, keys, options.timestampUnit())
                    : FolderColumns.declared(layout, definition.columns(), storage, options.timestampUnit());
            return new FolderTable(storage.share(), listing, location, layout, keys, columns);
        }
    }

    private static Layout layout(UserProperties options, List<Field> declared) {
        String format = options.required(FORMAT, "textfile, sequencefile, rcfile, orc, parquet, avro or json");
        Optional<String> serde = options.present(SERDE).map(String::strip);
        List<FieldSchema> columns = declared.stream().map(HiveTypes::toSchema).toList();
        Layout bare = Formats.layout(format, serde, Map.of(), columns);
        return Formats.layout(format, serde, SerDeOptions.check(bare, options.rest(), options.knownKeys()), columns);
    }

    private static Path folderAt(Storage storage, String location) {
        Path path = storage.path(location);
        try {
            return OtherFormat.refuseAt(storage, location, path.toString()).isDirectory() ? path : path.getParent();
        } catch (IOException | RuntimeException e) {
            throw storage.failure("opening " + path, e);
        }
    }

    @Override
    public List<Field> columns() {
        return found.fields();
    }

    @Override
    public ScanPlan plan(ScanRequest request) {
        return new HivePlan(
                "serde=" + layout.serde().substring(layout.serde().lastIndexOf('.') + 1),
                storage,
                Collections.nCopies(request.filters().size(), FilterSupport.UNHANDLED),
                () -> new HivePlan.Begun(
                        listing.scanExistingDirectory(
                                storage,
                                location,
                                new FolderSplitter(layout, found.schemas(), found.knownInFiles(), keys)),
                        Map.of()));
    }

    @Override
    public void close() {
        storage.close();
    }
}
