package sunda.conformance;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The base of the tests that call {@code functions/contract}. */
@ExtendWith(EmptyWorkingFolder.class)
abstract class UserFunctions {
    static final String GENERIC = "org.apache.hadoop.hive.ql.udf.generic.";
    static Path jar;

    @BeforeAll
    static void compile(@TempDir Path scratch) throws Exception {
        jar = UserJar.compile("contract", "2", scratch);
    }

    static Host.Function load(String version, String name) throws Exception {
        return Host.shared().load(version, "contract." + name, jar);
    }

    static Host.Function builtIn(String version, String name) throws Exception {
        return Host.shared().load(version, GENERIC + name);
    }
}
