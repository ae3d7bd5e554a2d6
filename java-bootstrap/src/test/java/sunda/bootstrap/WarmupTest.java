package sunda.bootstrap;

import static org.assertj.core.api.Assertions.assertThatCode;

import org.junit.jupiter.api.Test;
import sunda.spi.internal.Preloader;

class WarmupTest {
    @Test
    void everyClassThatIsLoadedAheadExists() {
        assertThatCode(new Preloader(Warmup.class.getClassLoader(), Warmup.CLASSES)::load)
                .doesNotThrowAnyException();
    }
}
