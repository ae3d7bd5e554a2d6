package sunda.bootstrap;

import static org.assertj.core.api.Assertions.assertThatCode;

import org.junit.jupiter.api.Test;

class WarmupTest {
    @Test
    void everyClassThatIsLoadedAheadExists() {
        assertThatCode(new Warmup()::load).doesNotThrowAnyException();
    }
}
