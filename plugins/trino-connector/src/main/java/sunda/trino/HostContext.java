package sunda.trino;

import com.google.common.reflect.AbstractInvocationHandler;
import com.google.common.reflect.Reflection;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Tracer;
import io.trino.spi.HostAddress;
import io.trino.spi.Node;
import io.trino.spi.NodeManager;
import io.trino.spi.PageIndexerFactory;
import io.trino.spi.PageSorter;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.VersionEmbedder;
import io.trino.spi.connector.CatalogHandle;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.MetadataProvider;
import io.trino.spi.type.TypeManager;
import java.lang.reflect.Method;
import java.util.Set;
import java.util.concurrent.Callable;

/** The server, as a connector sees it: a cluster of one node, which only reads. */
record HostContext(String catalog, ConnectorCode code) implements ConnectorContext {
    @Override
    public CatalogHandle getCatalogHandle() {
        return CatalogHandle.createRootCatalogHandle(catalog, new CatalogHandle.CatalogVersion("1"));
    }

    /** Connectors demand their own release exactly, and {@link ConnectorFolder} has accepted it. */
    @Override
    public String getSpiVersion() {
        return code.folder().version();
    }

    @Override
    public TypeManager getTypeManager() {
        return code.types();
    }

    @Override
    public NodeManager getNodeManager() {
        return new OnlyNode();
    }

    @Override
    public OpenTelemetry getOpenTelemetry() {
        return OpenTelemetry.noop();
    }

    @Override
    public Tracer getTracer() {
        return getOpenTelemetry().getTracer(catalog);
    }

    @Override
    public MetadataProvider getMetadataProvider() {
        return MetadataProvider.NOOP_METADATA_PROVIDER;
    }

    @Override
    public VersionEmbedder getVersionEmbedder() {
        return new VersionEmbedder() {
            @Override
            public Runnable embedVersion(Runnable runnable) {
                return runnable;
            }

            @Override
            public <T> Callable<T> embedVersion(Callable<T> callable) {
                return callable;
            }
        };
    }

    @Override
    public PageSorter getPageSorter() {
        return forWrites(PageSorter.class);
    }

    @Override
    public PageIndexerFactory getPageIndexerFactory() {
        return forWrites(PageIndexerFactory.class);
    }

    /** Connectors ask for these services when they start, but use them only to write. */
    private static <T> T forWrites(Class<T> service) {
        return Reflection.newProxy(service, new AbstractInvocationHandler() {
            @Override
            protected Object handleInvocation(Object proxy, Method method, Object[] arguments) {
                throw new TrinoException(
                        StandardErrorCode.NOT_SUPPORTED, "Sunda gives connectors no " + service.getSimpleName());
            }
        });
    }

    private record OnlyNode() implements NodeManager, Node {
        @Override
        public Set<Node> getAllNodes() {
            return Set.of(this);
        }

        @Override
        public Set<Node> getWorkerNodes() {
            return Set.of(this);
        }

        @Override
        public Node getCurrentNode() {
            return this;
        }

        @Override
        public String getEnvironment() {
            return "sunda";
        }

        @Override
        public String getHost() {
            return "127.0.0.1";
        }

        /** Only a label for splits: nothing listens there. */
        @Override
        public HostAddress getHostAndPort() {
            return HostAddress.fromParts(getHost(), 0);
        }

        @Override
        public String getNodeIdentifier() {
            return "sunda";
        }

        @Override
        public String getVersion() {
            return ConnectorFolder.HOSTED_VERSION;
        }

        @Override
        public boolean isCoordinator() {
            return true;
        }
    }
}
