package sunda.spi;

import java.util.Map;

/** Loads users' functions. */
public interface FunctionFactory extends Factory {
    /**
     * Loads one definition. Two loads share nothing, so a function that is created again runs its new code.
     *
     * @param properties those of {@code CREATE FUNCTION}, with keys in lower case, such as {@code file} and
     *     {@code symbol}; without those that the host consumes, such as {@code type} and {@code always_nullable}
     */
    FunctionCode load(Map<String, String> properties) throws Exception;
}
