package sunda.bootstrap;

import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.internal.Allocator;

/** Grows the batch of one call, in Rust's memory. */
final class HostAllocator implements Allocator {
    private final long frame;

    HostAllocator(long frame) {
        this.frame = frame;
    }

    @Override
    public void grow(long batch, long node, long rows, long dataBytes) {
        if (!Natives.grow(frame, node, rows, dataBytes)) {
            // Rust keeps the reason, and reports it in place of this.
            throw new PluginException(ErrorKind.RESOURCE_EXHAUSTED, "the host refused memory for a batch");
        }
    }
}
