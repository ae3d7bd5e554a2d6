package sunda.udf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import sunda.spi.ErrorKind;
import sunda.spi.FunctionCode;
import sunda.spi.PluginException;

/** Gives each test a started plugin with an empty home. */
abstract class HostedTest {
    @TempDir
    Path home;

    TestHost host;

    @BeforeEach
    void start() throws Exception {
        host = new TestHost(home);
    }

    @AfterEach
    void stop() throws IOException {
        host.close();
    }

    Path jar(String... sources) throws IOException {
        return TestJar.compile(home, sources).write(Files.createTempFile(home, "udfs", ".jar"));
    }

    Path hiveJar(HiveVersion hive, String... sources) throws IOException {
        return TestJar.compileOn(hive, home, sources).write(Files.createTempFile(home, "udfs", ".jar"));
    }

    /** The source of a {@code GenericUDF} whose {@code evaluate} has this body and gives a string. */
    static String genericUdf(String name, String body) {
        return """
                public class %s extends GenericUDF {
                    public ObjectInspector initialize(ObjectInspector[] in) { return javaStringObjectInspector; }
                    public String getDisplayString(String[] children) { return "f"; }
                    public Object evaluate(DeferredObject[] in) throws HiveException {
                        try { %s } catch (Exception e) { throw new HiveException(e); }
                    }
                }""".formatted(name, body);
    }

    /** Loads a class {@code F} that has these members. */
    FunctionCode function(String members) throws Exception {
        return host.load(jar("public class F { " + members + " }"), "F");
    }

    static void assertFails(ThrowingCallable action, ErrorKind kind, String... words) {
        assertThatThrownBy(action)
                .hasMessageContainingAll(words)
                .isInstanceOfSatisfying(
                        PluginException.class, e -> assertThat(e.kind()).isEqualTo(kind));
    }
}
