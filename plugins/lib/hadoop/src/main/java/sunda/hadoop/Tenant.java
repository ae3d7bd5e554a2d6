package sunda.hadoop;

import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import sunda.support.Secrets;

/** What all leases with equal settings share. A configuration carries its id, which is how any thread finds it. */
final class Tenant {
    private static final String ID = "sunda.storage.id";
    private static final Map<String, Tenant> OPEN = new ConcurrentHashMap<>();

    private final String id;
    private final Configuration routed;
    private final Secrets secrets;
    private final Login login;
    private final FileSystems fileSystems;

    /** Changed only while OPEN computes this tenant's entry. */
    private int leases;

    private Tenant(Settings settings) {
        id = settings.id();
        Configuration direct = settings.merge();
        secrets = Failures.secretsOf(direct);
        login = new Login(direct);
        if (!login.usesKerberos()) {
            // Once one catalog uses Kerberos, Hadoop offers it to every server, and takes a refusal for an attack.
            direct.setBoolean("ipc.client.fallback-to-simple-auth-allowed", true);
        }
        Schemes.nameProviders(direct);
        fileSystems = new FileSystems(direct, login);
        routed = Schemes.routed(direct);
        routed.set(ID, id);
    }

    static Tenant acquire(Settings settings) {
        return OPEN.compute(settings.id(), (id, open) -> {
            Tenant tenant = open == null ? new Tenant(settings) : open;
            tenant.leases++;
            return tenant;
        });
    }

    void release() {
        if (OPEN.compute(id, (key, open) -> --leases == 0 ? null : open) == null) {
            fileSystems.close();
            login.close();
        }
    }

    static FileSystem fileSystem(URI uri, Configuration configuration) throws IOException {
        Tenant tenant = OPEN.get(configuration.get(ID, ""));
        if (tenant == null) {
            throw FileSystems.closed();
        }
        return tenant.fileSystems.get(uri);
    }

    Configuration configuration() {
        return new Configuration(routed);
    }

    String defaultFileSystem() {
        return routed.getTrimmed(FileSystem.FS_DEFAULT_NAME_KEY);
    }

    Login login() {
        return login;
    }

    Secrets secrets() {
        return secrets;
    }
}
