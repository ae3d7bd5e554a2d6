package sunda.servers;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * A KDC, and an HDFS that demands its tickets on the given port of 127.0.0.1. Writes what clients need to the working
 * folder: krb5.conf, clients.keytab and conf/. Hadoop's login is global, so this cannot share a JVM with {@link Hdfs}.
 */
public final class KerberosHdfs {
    private static final String SERVICE = "hdfs/localhost";
    private static final String SERVICE_PRINCIPAL = SERVICE + "@SUNDA.TEST";
    private static final List<String> USERS = List.of("alice", "bob");

    private KerberosHdfs() {}

    public static void main(String[] arguments) throws Exception {
        int port = Integer.parseInt(arguments[0]);
        File keytab = new File("service.keytab").getAbsoluteFile();
        MiniKdc kdc = startKdc(arguments[1]);
        kdc.createPrincipal(keytab, SERVICE);
        kdc.createPrincipal(new File("clients.keytab"), USERS.toArray(String[]::new));
        Files.copy(kdc.getKrb5conf().toPath(), new File("krb5.conf").toPath());

        Map<String, String> core =
                Map.of("fs.defaultFS", "hdfs://127.0.0.1:" + port, "hadoop.security.authentication", "kerberos");
        Map<String, String> hdfs = Map.of(
                "dfs.namenode.kerberos.principal", SERVICE_PRINCIPAL, "dfs.data.transfer.protection", "authentication");
        write("core-site.xml", core);
        write("hdfs-site.xml", hdfs);

        Configuration configuration = new HdfsConfiguration();
        core.forEach(configuration::set);
        hdfs.forEach(configuration::set);
        configuration.set("dfs.namenode.keytab.file", keytab.getPath());
        configuration.set("dfs.datanode.keytab.file", keytab.getPath());
        configuration.set("dfs.datanode.kerberos.principal", SERVICE_PRINCIPAL);
        configuration.setBoolean("dfs.block.access.token.enable", true);
        // Otherwise a data node insists on privileged ports or on HTTPS for its web pages.
        configuration.setBoolean("ignore.secure.ports.for.testing", true);
        UserGroupInformation.setConfiguration(configuration);
        makeFolders(Hdfs.start(configuration, port).getFileSystem());
        Hdfs.serve();
    }

    private static MiniKdc startKdc(String port) throws Exception {
        var settings = MiniKdc.createConf();
        settings.setProperty(MiniKdc.ORG_NAME, "SUNDA");
        settings.setProperty(MiniKdc.ORG_DOMAIN, "TEST");
        settings.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
        settings.setProperty(MiniKdc.KDC_PORT, port);
        MiniKdc kdc = new MiniKdc(settings, new File("kdc").getAbsoluteFile());
        kdc.start();
        return kdc;
    }

    private static void write(String name, Map<String, String> settings) throws IOException {
        Configuration configuration = new Configuration(false);
        settings.forEach(configuration::set);
        var folder = Files.createDirectories(new File("conf").toPath());
        try (var out = Files.newOutputStream(folder.resolve(name))) {
            configuration.writeXml(out);
        }
    }

    private static void makeFolders(FileSystem files) throws IOException {
        FileSystem.mkdirs(files, new Path("/tmp"), new FsPermission("1777"));
        for (String user : USERS) {
            Path home = new Path("/user", user);
            FileSystem.mkdirs(files, home, new FsPermission("700"));
            files.setOwner(home, user, user);
        }
    }
}
