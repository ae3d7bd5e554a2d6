package sunda.trino;

import java.lang.management.ManagementFactory;
import java.util.function.Predicate;
import javax.management.InstanceNotFoundException;
import javax.management.MBeanRegistrationException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** Removes the MBeans that connectors leave behind, which would hold their objects and classes for good. */
final class MBeans {
    private MBeans() {}

    static void unregister(ClassLoader owner, Predicate<ObjectName> which) {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(null, null)) {
            try {
                if (which.test(name) && server.getClassLoaderFor(name) == owner) {
                    server.unregisterMBean(name);
                }
            } catch (InstanceNotFoundException | MBeanRegistrationException goneOrRefused) {
                // Neither is a reason to leave the others.
            }
        }
    }
}
