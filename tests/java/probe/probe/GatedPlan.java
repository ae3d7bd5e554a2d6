package probe;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import sunda.spi.FilterSupport;
import sunda.spi.ScanPlan;
import sunda.spi.ScanRequest;

/**
 * A listing of {@code splits} splits of one row each. After {@code gate_at} of them it waits for the gate to open, and
 * after {@code fail_at} it fails.
 */
final class GatedPlan implements ScanPlan {
    static final CompletableFuture<Void> GATE = new CompletableFuture<>();
    static final AtomicLong LISTED = new AtomicLong();

    private final Map<String, String> properties;
    private final ScanRequest request;
    private long given;

    GatedPlan(Map<String, String> properties, ScanRequest request) {
        this.properties = properties;
        this.request = request;
    }

    private long number(String key) {
        return properties.containsKey(key) ? Long.parseLong(properties.get(key)) : Long.MAX_VALUE;
    }

    private boolean isHeld() {
        return given == number("gate_at") && !GATE.isDone();
    }

    @Override
    public List<FilterSupport> filterSupport() {
        return request.filters().stream().map(filter -> FilterSupport.UNHANDLED).toList();
    }

    @Override
    public String scanner() {
        return "rows";
    }

    @Override
    public boolean splitsDependOnColumns() {
        return false;
    }

    @Override
    public CompletionStage<?> whenReady(int max) {
        return isHeld() ? GATE : CompletableFuture.completedStage(null);
    }

    @Override
    public List<byte[]> nextSplits(int max) {
        if (isHeld() || given >= number("fail_at")) {
            throw new IllegalStateException(isHeld() ? "asked before it was ready" : "the listing broke");
        }
        List<byte[]> splits = new ArrayList<>();
        while (splits.size() < max && given < Math.min(number("splits"), number("fail_at")) && !isHeld()) {
            given++;
            splits.add(ByteBuffer.allocate(16).putLong(given).putLong(given).array());
        }
        LISTED.addAndGet(splits.size());
        return splits;
    }
}
