package sunda.trino;

import io.trino.spi.block.Block;
import sunda.spi.ColumnWriter;

/** Appends values of one type from Trino's blocks to a column. It may keep a buffer, so it serves one scanner. */
interface BlockCopier {
    /** Copies the positions from {@code start} up to {@code end}. */
    void copy(Block block, int start, int end, ColumnWriter column);
}
