package sunda.conformance;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs a test with each value of {@code hive_version}. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "on Hive {0}")
@ValueSource(strings = {"4", "2"})
@interface OnBothRuntimes {}
