package sunda.writer;

import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import sunda.spi.Field;
import sunda.spi.TimeUnit;
import sunda.spi.Type;

class ValuesTest extends WriterFixture {
    @Test
    void numbersAreExact() throws Exception {
        check(Type.NULL, null, "\\N");
        check(Type.BOOLEAN, true, "true");
        check(Type.INT8, -128, "-128");
        check(Type.INT64, Long.MIN_VALUE, "-9223372036854775808");
        check(Type.UINT32, 4_294_967_295L, "4294967295");
        check(Type.UINT64, new BigInteger("18446744073709551615"), "18446744073709551615");
        check(Type.decimal(20, 12), new BigDecimal("1E-11"), "0.000000000010");
        check(Type.decimal(5, -3), new BigDecimal("12E3"), "12000");
        check(Type.decimal(76, 0), new BigDecimal("9".repeat(76)), "9".repeat(76));
    }

    @Test
    void floatsHaveTheFewestDigits() throws Exception {
        check(Type.FLOAT32, 0.1f, "0.1");
        check(Type.FLOAT64, 2e23, "2.0E23");
        check(Type.FLOAT64, -0.0, "-0.0");
        check(Type.FLOAT64, Double.NaN, "NaN");
        check(Type.FLOAT32, Float.NEGATIVE_INFINITY, "-Infinity");
    }

    @Test
    void timesAreIso() throws Exception {
        check(Type.DATE, LocalDate.of(1, 2, 3), "0001-02-03");
        check(Type.time(TimeUnit.NANOSECOND), LocalTime.NOON, "12:00:00");
        check(Type.time(TimeUnit.NANOSECOND), LocalTime.MAX, "23:59:59.999999999");
        check(Type.timestamp(TimeUnit.NANOSECOND), LocalDateTime.of(2024, 3, 10, 2, 30), "2024-03-10T02:30:00");
        check(
                Type.timestamp(TimeUnit.NANOSECOND, "+08:00"),
                Instant.ofEpochSecond(0, -1),
                "1969-12-31T23:59:59.999999999Z");
    }

    @Test
    void binaryIsHexadecimal() throws Exception {
        check(Type.BINARY, new byte[] {0, 10, -1}, "000aff");
    }

    @Test
    void nestedValuesAreJson() throws Exception {
        checkJson(Type.list(Type.FLOAT64), asList(1.5, null, Double.NaN), "[1.5,null,\"NaN\"]");
        checkJson(Type.list(Type.STRING), List.of("\"\\\n\1é"), "[\"\\\"\\\\\\n\\u0001é\"]");
        checkJson(Type.map(Type.INT32, Type.list(Type.NULL)), Map.of(7, asList(null, null)), "{\"7\":[null,null]}");
        checkJson(Type.map(Type.list(Type.INT32), Type.BINARY), Map.of(List.of(1), new byte[] {1}), "{\"[1]\":\"01\"}");
        Type struct = Type.struct(List.of(new Field("on", Type.DATE), new Field("of", Type.list(Type.INT32))));
        checkJson(struct, List.of(LocalDate.EPOCH, List.of()), "{\"on\":\"1970-01-01\",\"of\":[]}");
    }

    private void checkJson(Type type, Object value, String json) throws Exception {
        check(type, value, '"' + json.replace("\"", "\"\"") + '"');
    }

    private void check(Type type, Object value, String expected) throws Exception {
        List<List<Object>> rows = List.of(asList(new Object[] {null}), asList(new Object[] {value}));
        assertThat(text(Map.of(), List.of(new Field("a", type)), rows)).isEqualTo("\\N\n" + expected + "\n");
    }
}
