package sunda.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import sunda.spi.Field;
import sunda.spi.Type;

class AppendStringTest {
    private static final String ASCII = "\0abcdefghijklmnopqrstuvwxyzABCDEF\177";

    @Test
    void keepsAStringOfEveryLengthWithAnyCharacterAtAnyPlace() {
        List<List<Object>> rows = new ArrayList<>();
        for (int length = 0; length <= ASCII.length(); length++) {
            String text = ASCII.substring(0, length);
            for (int at = 0; at <= length; at++) {
                // Both bytes of U+0141 would pass for ASCII.
                for (String other : List.of("", "\u0080", "\u00ff", "\u0141", "\ud83d\ude00")) {
                    rows.add(List.of(text.substring(0, at) + other + text.substring(at)));
                }
            }
        }
        try (TestBatch batch = TestBatch.of(List.of(new Field("c", Type.STRING)), rows)) {
            assertThat(batch.rows()).isEqualTo(rows);
        }
    }
}
