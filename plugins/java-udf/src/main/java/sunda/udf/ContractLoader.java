package sunda.udf;

import java.io.IOException;
import java.nio.file.Path;

/** Joda-Time and Hive's simple UDF classes: all that a plain function sees of ours. */
final class ContractLoader extends SuppliedLoader {
    static {
        registerAsParallelCapable();
    }

    ContractLoader(Path folder) throws IOException {
        super("function-contract", installedJars(folder));
    }

    /** The jars' manifests and notices are not in the contract. */
    @Override
    boolean covers(String path) {
        return path.startsWith("org/joda/time/") || path.startsWith("org/apache/hadoop/hive/");
    }

    /** A bundled library is never mixed with these few parts of another release. */
    @Override
    boolean prevails(String path) {
        return false;
    }
}
