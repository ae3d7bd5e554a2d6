package sunda.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class InterruptionTest {
    private final Interruption work = new Interruption();

    @Test
    void theInterruptEndsWithTheWork() {
        work.enter();
        work.check();
        work.cancel();
        assertThat(Thread.currentThread().isInterrupted()).isTrue();
        work.leave();
        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    void aLateCancellationSparesTheThread() {
        work.enter();
        work.leave();
        work.cancel();
        assertThat(Thread.interrupted()).isFalse();
        assertThatThrownBy(work::check).hasMessage("the query was cancelled");
    }
}
