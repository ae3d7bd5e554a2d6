package sunda.servers;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.TUGIBasedProcessor;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.thrift.TUGIContainingTransport;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** Serves Hive 2.3's metastore on the given port of 127.0.0.1. Hive's own main class listens on every interface. */
public final class LoopbackMetastore {
    private LoopbackMetastore() {}

    public static void main(String[] arguments) throws Exception {
        var handler = oneCallAtATime(HiveMetaStore.newRetryingHMSHandler("metastore", new HiveConf(), false));
        var socket = new TServerSocket(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0])));
        new TThreadPoolServer(new TThreadPoolServer.Args(socket)
                        .processor(new TUGIBasedProcessor<>(handler))
                        .transportFactory(new TUGIContainingTransport.Factory()))
                .serve();
    }

    /** Calls that overlap deadlock in Derby. */
    private static Iface oneCallAtATime(Iface handler) {
        InvocationHandler retrying = Proxy.getInvocationHandler(handler);
        InvocationHandler locked = (proxy, method, arguments) -> {
            synchronized (retrying) {
                return retrying.invoke(proxy, method, arguments);
            }
        };
        return (Iface) Proxy.newProxyInstance(Iface.class.getClassLoader(), new Class<?>[] {Iface.class}, locked);
    }
}
