package udf;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Table functions in both contracts. */
public final class Tables {
    private Tables() {}

    public static class DorisWords {
        public List<String> evaluate(String text) {
            return text == null ? null : text.isEmpty() ? List.of() : List.of(text.split(" "));
        }
    }

    public record Word(int position, String word) {}

    public static class StarRocksWords {
        public Word[] process(String text) {
            String[] words = text.split(" ");
            return IntStream.range(0, words.length)
                    .mapToObj(i -> new Word(i, words[i]))
                    .toArray(Word[]::new);
        }
    }

    public static class Endless {
        public Stream<Long> evaluate(Long first) {
            return Stream.iterate(first, last -> last + 1);
        }
    }
}
