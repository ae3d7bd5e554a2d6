package sunda.hive.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class PreparedCacheTest {
    @Test
    void anEntryOutlivesItsScannerButNotForLong() {
        Shape shape = new Shape(Reads.layout("orc", "a int"), List.of(), List.of());
        PreparedCache.Key key = new PreparedCache.Key(Map.of(), ByteBuffer.wrap(shape.encode()), Optional.empty());
        Supplier<Prepared> prepare = () -> new Prepared(Map.of(), shape, Optional.empty(), ZoneOffset.UTC);
        try (PreparedCache cache = new PreparedCache()) {
            PreparedCache.Entry first = cache.acquire(key, prepare);
            PreparedCache.Entry second = cache.acquire(key, prepare);
            assertThat(second).isSameAs(first);
            cache.release(first);
            cache.sweep(System.nanoTime() + Duration.ofHours(1).toNanos());
            assertThat(second.prepared.storage().configuration()).isNotNull();
            cache.release(second);
            assertThatThrownBy(second.prepared.storage()::configuration).hasMessageContaining("closed");
        }
    }
}
