package sunda.iceberg;

import java.util.Optional;

/**
 * What a user may tune. Neither changes an answer.
 *
 * @param splitBytes absent to derive it from the table's size
 */
record ReadOptions(Optional<Long> splitBytes, boolean columnar) {}
