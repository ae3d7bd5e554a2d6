package sunda.udf;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.EnumMap;
import java.util.Map;

/** Owns what the plugin's folder offers to functions: the small contract, and each Hive once it is asked for. */
final class Supplies implements Closeable {
    final ContractLoader contract;
    private final Path hiveFolder;
    private final ZoneId zone;
    private final Map<HiveVersion, HiveRuntime> runtimes = new EnumMap<>(HiveVersion.class);

    Supplies(Path folder, ZoneId zone) throws IOException {
        contract = new ContractLoader(folder.resolve("contract"));
        hiveFolder = folder.resolve("hive");
        this.zone = zone;
    }

    synchronized HiveRuntime hive(HiveVersion version) throws IOException {
        HiveRuntime runtime = runtimes.get(version);
        if (runtime == null) {
            runtime = new HiveRuntime(hiveFolder, version, zone);
            runtimes.put(version, runtime);
        }
        return runtime;
    }

    /** The newest runtime that has this class of Hive's or Hadoop's; null for any other class. */
    HiveRuntime holderOf(String name) throws IOException {
        if (!HiveNames.isHiveOrHadoop(name)) {
            return null;
        }
        if (hive(HiveVersion.FOUR).has(name)) {
            return hive(HiveVersion.FOUR);
        }
        return hive(HiveVersion.TWO).has(name) ? hive(HiveVersion.TWO) : null;
    }

    boolean inContract(String name) {
        return contract.covers(name) && contract.findResource(name + ".class") != null;
    }

    @Override
    public synchronized void close() throws IOException {
        try (contract) {
            for (HiveRuntime runtime : runtimes.values()) {
                runtime.close();
            }
        }
    }
}
