package sunda.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class SecretsTest {
    private final Secrets secrets = new Secrets(List.of("hunter22", "hunter22.and(more", "sa", " "));

    @Test
    void aSecretThatHoldsAnotherIsMaskedWhole() {
        assertThat(secrets.mask("xhunter22x, hunter22.and(more")).isEqualTo("x***x, ***");
    }

    @Test
    void aShortSecretIsMaskedOnlyAsAWord() {
        assertThat(secrets.mask("same message: sa, key_sa")).isEqualTo("same message: ***, key_***");
    }

    @Test
    void aFailureWithoutSecretsKeepsItsClass() {
        IOException failure = new IOException("denied");
        assertThat(secrets.mask(failure)).isSameAs(failure);
    }

    @Test
    void causesAreMaskedEvenInACycle() {
        IOException inner = new IOException("denied for hunter22");
        IllegalStateException outer = new IllegalStateException("failed", inner);
        inner.initCause(outer);
        assertThat(Causes.of(secrets.mask(outer)))
                .extracting(Throwable::getMessage)
                .containsExactly("java.lang.IllegalStateException: failed", "java.io.IOException: denied for ***");
    }

    @Test
    void aSuppressedFailureWithASecretIsDropped() {
        IOException failure = new IOException("failed");
        failure.addSuppressed(new IOException("closing with hunter22"));
        assertThat(secrets.mask(failure)).hasNoSuppressedExceptions().hasMessage("java.io.IOException: failed");
    }
}
