package sunda.trino;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Closeable;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class LingeringTest {
    private final Shared<String, Closeable> shared = new Shared<>();
    private final Semaphore closed = new Semaphore(0);

    @Test
    void aValueOutlastsGapsUntilTheEnd() throws Exception {
        try (Lingering lingering = new Lingering(Duration.ofHours(1))) {
            lingering.keep(shared.acquire("key", () -> closed::release));
            lingering.keep(shared.acquire("key", () -> closed::release));
            assertThat(closed.availablePermits()).isZero();
        }
        assertThat(closed.availablePermits()).isOne();
    }

    @Test
    void anIdleValueIsClosed() throws Exception {
        try (Lingering lingering = new Lingering(Duration.ofMillis(1))) {
            lingering.keep(shared.acquire("key", () -> closed::release));
            assertThat(closed.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
        }
    }
}
