package sunda.servers;

import java.lang.reflect.Method;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.api.MetaException;

/** Hive 4's usual wrapper of its handler, with a lock: calls that overlap deadlock in Derby. Named in hive-site.xml. */
public final class OneCallAtATime extends RetryingHMSHandler {
    public OneCallAtATime(Configuration configuration, IHMSHandler handler, boolean local) throws MetaException {
        super(configuration, handler, local);
    }

    @Override
    public synchronized Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        return super.invoke(proxy, method, arguments);
    }
}
