package sunda.jdbc;

import sunda.spi.Type;

/**
 * A column that is written, or a part of a nested one.
 *
 * @param type what a scan would read it as
 */
record TargetColumn(String name, SourceType source, Type type) {}
