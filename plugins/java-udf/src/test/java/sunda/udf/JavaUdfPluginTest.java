package sunda.udf;

import static org.assertj.core.api.Assertions.assertThatCode;

import org.junit.jupiter.api.Test;
import sunda.spi.internal.Preloader;

class JavaUdfPluginTest {
    @Test
    void everyClassThatIsLoadedAheadExists() {
        assertThatCode(new Preloader(JavaUdfPlugin.class.getClassLoader(), JavaUdfPlugin.FIRST_CLASSES)::load)
                .doesNotThrowAnyException();
    }
}
