package sunda.metastore;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import javax.security.sasl.Sasl;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TSaslClientTransport;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;
import sunda.hadoop.Storage;

/** One socket to one server, for one thread at a time. Any thread may close it, even while it connects. */
final class Connection {
    private static final int CONNECT_MILLIS = 5_000;

    /** Each partition repeats its table's columns, so Thrift's 100 MB is too little for thousands of wide ones. */
    private static final int LARGEST_MESSAGE = 1 << 30;

    private final URI server;
    private final MetastoreSettings settings;
    private final Storage storage;
    private final Socket socket = new Socket();
    private ThriftHiveMetastore.Client client;

    Connection(URI server, MetastoreSettings settings, Storage storage) {
        this.server = server;
        this.settings = settings;
        this.storage = storage;
    }

    URI server() {
        return server;
    }

    ThriftHiveMetastore.Client client() throws IOException, TException {
        if (client == null) {
            client = connect();
        }
        return client;
    }

    private ThriftHiveMetastore.Client connect() throws IOException, TException {
        String user = storage.user();
        String host = MetastoreSettings.host(server);
        socket.connect(
                new InetSocketAddress(host, MetastoreSettings.port(server)),
                Math.min(CONNECT_MILLIS, settings.timeoutMillis()));
        socket.setSoTimeout(settings.timeoutMillis());
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        TTransport transport = new TIOStreamTransport(
                new TConfiguration(LARGEST_MESSAGE, LARGEST_MESSAGE, TConfiguration.DEFAULT_RECURSION_DEPTH),
                new BufferedInputStream(socket.getInputStream()),
                new BufferedOutputStream(socket.getOutputStream()));
        if (settings.serverPrincipal().isPresent()) {
            return over(authenticate(
                    transport,
                    SecurityUtil.getServerPrincipal(settings.serverPrincipal().get(), host)));
        }
        ThriftHiveMetastore.Client plain = over(transport);
        plain.set_ugi(user, List.of());
        return plain;
    }

    /** Reads strictly, or the first bytes of another protocol's reply would be taken for a length to allocate. */
    private static ThriftHiveMetastore.Client over(TTransport transport) {
        return new ThriftHiveMetastore.Client(new TBinaryProtocol(transport, true, true));
    }

    private TTransport authenticate(TTransport plain, String principal) throws IOException {
        String[] parts = principal.split("[/@]");
        Map<String, String> options = Map.of(Sasl.QOP, "auth-conf,auth-int,auth", Sasl.SERVER_AUTH, "true");
        return storage.asUser(() -> {
            try {
                TTransport secured = new TSaslClientTransport("GSSAPI", null, parts[0], parts[1], options, null, plain);
                secured.open();
                return secured;
            } catch (TTransportException e) {
                throw new IOException("Kerberos authentication to " + principal + " failed: " + e.getMessage(), e);
            }
        });
    }

    void close() {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // Nothing was written that could be lost.
        }
    }
}
