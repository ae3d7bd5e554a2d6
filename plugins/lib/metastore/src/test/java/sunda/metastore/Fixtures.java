package sunda.metastore;

import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import sunda.hadoop.Storage;

final class Fixtures {
    private Fixtures() {}

    static int port(int hive) {
        String name = "TEST_METASTORE_" + hive + "_PORT";
        return Integer.parseInt(Objects.requireNonNull(
                System.getenv(name), name + " is not set; run the tests under bin/lake-servers"));
    }

    static String uri(int hive) {
        return "thrift://127.0.0.1:" + port(hive);
    }

    /** A service with a fixed answer for each method's name. */
    static Iface answering(Map<String, Object> answers) {
        return (Iface) Proxy.newProxyInstance(
                Iface.class.getClassLoader(),
                new Class<?>[] {Iface.class},
                (proxy, method, arguments) -> answers.get(method.getName()));
    }

    static Metastore open(String uris, String... pairs) {
        Map<String, String> properties = new HashMap<>();
        if (uris != null) {
            properties.put("hive.metastore.uris", uris);
        }
        for (int i = 0; i < pairs.length; i += 2) {
            properties.put(pairs[i], pairs[i + 1]);
        }
        try (Storage storage = Storage.open(properties)) {
            return Metastore.open(properties, storage);
        }
    }
}
