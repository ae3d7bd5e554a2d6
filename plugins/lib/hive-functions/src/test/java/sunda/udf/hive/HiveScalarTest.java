package sunda.udf.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.List;
import org.apache.hadoop.hive.ql.udf.UDFAscii;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFSum;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFAbs;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFCurrentUser;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFDateFormat;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPPlus;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper;
import org.junit.jupiter.api.Test;
import sunda.spi.BatchWriter;
import sunda.spi.BoundFunction;
import sunda.spi.Field;
import sunda.spi.ScalarFunction;
import sunda.spi.Type;
import sunda.testkit.TestBatch;

class HiveScalarTest {
    private static List<Object> evaluate(Class<?> function, Type result, Type argument, Object... values)
            throws Exception {
        BoundFunction bound = TestCalls.bind(function, result, TestCalls.varying(argument));
        try (ScalarFunction instance = bound.newScalar();
                TestBatch input = TestCalls.column(argument, values);
                TestBatch output = new TestBatch(List.of(new Field("result", bound.resultType())))) {
            BatchWriter writer = output.writer();
            instance.evaluate(input.reader(), writer.column(0));
            return TestCalls.values(output, writer);
        }
    }

    @Test
    void aReusedTextHoldsOnlyItsOwnRow() throws Exception {
        assertThat(evaluate(
                        GenericUDFUpper.class, null, Type.STRING, "a long é", "b", null, "", "longer than the first"))
                .containsExactly("A LONG É", "B", null, "", "LONGER THAN THE FIRST");
    }

    @Test
    void aDeclaredTypeMayOnlyWiden() throws Exception {
        assertThat(evaluate(UDFAscii.class, Type.INT64, Type.STRING, "a")).containsExactly(97L);
        assertThatThrownBy(() -> evaluate(UDFAscii.class, Type.INT16, Type.STRING, "a"))
                .hasMessageContainingAll("UDFAscii(STRING)", "returns INT", "SMALLINT");
    }

    @Test
    void aDecimalRoundsHalfUpAndOverflowFails() throws Exception {
        Type wide = Type.decimal(10, 2);
        assertThat(evaluate(GenericUDFAbs.class, Type.decimal(3, 1), wide, new BigDecimal("-1.25")))
                .containsExactly(new BigDecimal("1.3"));
        assertThatThrownBy(() -> evaluate(GenericUDFAbs.class, Type.decimal(3, 1), wide, new BigDecimal("99.95")))
                .hasMessageContaining("100.0 does not fit DECIMAL(3,1)");
    }

    @Test
    void onlyFunctionsThatReferToASessionGetOne() {
        ClassLoader loader = getClass().getClassLoader();
        assertThat(SessionNeed.of(GenericUDFUpper.class.getName(), loader)).isEqualTo(SessionNeed.NONE);
        assertThat(SessionNeed.of(GenericUDAFSum.class.getName(), loader)).isEqualTo(SessionNeed.NONE);
        assertThat(SessionNeed.of(GenericUDFOPPlus.class.getName(), loader)).isNotEqualTo(SessionNeed.NONE);
        assertThat(SessionNeed.of(GenericUDFDateFormat.class.getName(), loader)).isEqualTo(SessionNeed.TASK);
    }

    @Test
    void aClassThatCannotRunIsRefused() {
        assertThatThrownBy(() -> TestCalls.bind(getClass(), null)).hasMessageContaining("is not a Hive function");
        assertThatThrownBy(() -> TestCalls.bind(GenericUDF.class, null)).hasMessageContaining("is abstract");
        assertThatThrownBy(() -> TestCalls.bind(GenericUDFCurrentUser.class, null))
                .hasMessageContaining("needs a Hive server");
    }
}
