package sunda.iceberg;

import java.util.List;
import java.util.Optional;
import org.apache.iceberg.MetadataTableType;
import sunda.hadoop.Storage;
import sunda.spi.Field;
import sunda.spi.ScanContext;
import sunda.spi.Scanner;
import sunda.spi.ScannerFactory;

/** {@code iceberg:sys-table}: reads a split, or the {@code system_table} of the table at {@code location}. */
final class SystemScannerFactory implements ScannerFactory {
    static final String NAME = "sys-table";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Scanner open(ScanContext context) {
        if (context.split().isPresent()) {
            SystemSplit split = Splits.decode(context.split().get(), SystemSplit.class);
            List<Field> wanted = split.columns().stream()
                    .map(name -> new Field(name, sunda.spi.Type.NULL))
                    .toList();
            return new SystemScanner(
                    split::load, split.type(), Optional.of(wanted), Storage.open(context.properties()));
        }
        Settings settings = new Settings(context.properties())
                .only("a system table", Key.LOCATION, Key.ALLOW_MOVED_PATHS, Key.SYSTEM_TABLE);
        MetadataTableType type = SystemTable.type(settings.required(Key.SYSTEM_TABLE, "a name such as snapshots"));
        return new SystemScanner(
                storage -> TableFolder.open(settings, storage),
                type,
                context.columns(),
                Storage.open(context.properties()));
    }
}
