package sunda.hive;

import java.util.Locale;
import java.util.OptionalLong;
import java.util.stream.Stream;
import sunda.spi.Field;

/** A guess at rows from the size of files, good enough to tell a small table from a large one. */
final class RowEstimate {
    private static final int COLUMNAR_COMPRESSION = 3;
    private static final int COLLECTION_LENGTH = 4;

    private RowEstimate() {}

    static OptionalLong of(OptionalLong bytes, TableFacts table) {
        if (bytes.isEmpty()) {
            return bytes;
        }
        long width = table.fields().stream()
                .limit(table.dataColumns().size())
                .mapToLong(RowEstimate::width)
                .sum();
        String inputFormat = table.layout().inputFormat().toLowerCase(Locale.ROOT);
        int compression = Stream.of(".orc.", ".parquet.").anyMatch(inputFormat::contains) ? COLUMNAR_COMPRESSION : 1;
        return OptionalLong.of((long) Math.ceil((double) bytes.getAsLong() * compression / Math.max(1, width)));
    }

    private static long width(Field field) {
        long members =
                field.type().children().stream().mapToLong(RowEstimate::width).sum();
        return switch (field.type().kind()) {
            case STRUCT -> members;
            case LIST, MAP -> (long) Math.min(1e6, COLLECTION_LENGTH * (double) members);
            case BOOLEAN, INT8, INT16 -> 2;
            case INT32, FLOAT32, DATE -> 4;
            case STRING, BINARY -> 16;
            default -> 8;
        };
    }
}
