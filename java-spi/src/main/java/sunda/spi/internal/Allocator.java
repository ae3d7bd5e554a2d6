package sunda.spi.internal;

/** Grows the buffers of a batch that Java writes. */
@FunctionalInterface
public interface Allocator {
    /**
     * Makes a node hold at least this many rows and bytes of data, keeping its contents, and updates its words.
     *
     * @param batch the address of the batch's descriptor
     * @param node the address of the node
     * @throws sunda.spi.PluginException when the memory is refused
     */
    void grow(long batch, long node, long rows, long dataBytes);
}
