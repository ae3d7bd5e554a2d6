package sunda.bench.udf;

/** Some microseconds of arithmetic for each row. */
public class Churn {
    public long evaluate(long value) {
        for (int round = 0; round < 5_000; round++) {
            value = (value ^ value >>> 29) * 0x9E3779B97F4A7C15L + round;
        }
        return value & 0xFFFF;
    }
}
