package sunda.bootstrap;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import sunda.spi.Field;
import sunda.spi.ScanContext;
import sunda.spi.Scanner;
import sunda.spi.ScannerFactory;
import sunda.spi.internal.NativeBatchWriter;

/** An open scanner. */
final class ScannerHandle implements Handle {
    private final LoadedPlugin plugin;
    private final Scanner scanner;
    /** As Rust was told, so that both sides lay batches out alike. */
    private List<Field> columns;

    private ScannerHandle(LoadedPlugin plugin, Scanner scanner) {
        this.plugin = plugin;
        this.scanner = Objects.requireNonNull(scanner, "the plugin returned null");
    }

    static void open(Call call) throws Exception {
        Decoder request = call.request();
        ScannerFactory factory = call.plugin().factory(request.text(), ScannerFactory.class);
        ScanContext context = new ScanContext(
                request.properties(),
                request.flag() ? Optional.of(request.bytes()) : Optional.empty(),
                request.flag() ? Optional.of(request.fields()) : Optional.empty(),
                request.count());
        call.created(new ScannerHandle(call.plugin(), factory.open(context)));
    }

    void columns(Call call) throws Exception {
        columns = List.copyOf(scanner.columns());
        call.reply().fields(columns);
    }

    void next(Call call) throws Exception {
        NativeBatchWriter batch = call.output(columns);
        boolean more = scanner.next(batch);
        batch.finish();
        call.reply().flag(more);
    }

    void statistics(Call call) {
        call.reply().statistics(scanner.statistics());
    }

    @Override
    public LoadedPlugin plugin() {
        return plugin;
    }

    @Override
    public void cancel() throws Exception {
        scanner.cancel();
    }

    @Override
    public void close() throws IOException {
        scanner.close();
    }
}
