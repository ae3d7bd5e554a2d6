package sunda.spi;

import java.util.List;
import java.util.OptionalLong;

/**
 * What a statement needs from a table.
 *
 * @param columns some of the table's columns, perhaps none
 * @param filters conditions that must all hold; they may name columns that are not asked for
 * @param limit a hint that this many matching rows are enough; use it only when every filter is exact
 */
public record ScanRequest(List<Field> columns, List<Filter> filters, OptionalLong limit) {}
