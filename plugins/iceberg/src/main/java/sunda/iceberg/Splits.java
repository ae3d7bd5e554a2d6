package sunda.iceberg;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Splits cross as JSON, into records of plain values: no class is named, and none is loaded. */
final class Splits {
    private static final ObjectMapper JSON = new ObjectMapper();

    private Splits() {}

    static byte[] encode(Object split) {
        try {
            return JSON.writeValueAsBytes(split);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T> T decode(byte[] split, Class<T> kind) {
        try {
            return JSON.readValue(split, kind);
        } catch (IOException e) {
            throw new PluginException(
                    ErrorKind.INVALID_INPUT, "the split is not one that this release of the iceberg plugin planned", e);
        }
    }
}
