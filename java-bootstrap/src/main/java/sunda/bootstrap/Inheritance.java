package sunda.bootstrap;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.security.AccessControlContext;
import java.security.DomainCombiner;
import java.security.ProtectionDomain;
import java.util.Arrays;
import javax.security.auth.SubjectDomainCombiner;

/** What a thread keeps of the code that happened to start it. */
@SuppressWarnings("removal") // Access control contexts are gone from threads in JDK 24, and pin loaders until then.
final class Inheritance {
    private Inheritance() {}

    /** {@code own} is the loader of the thread's own code, or null for the JDK's. */
    static void drop(Thread thread, RetiredLoaders retired, ClassLoader own) throws ReflectiveOperationException {
        ClassLoader context = thread.getContextClassLoader();
        if (retired.include(context)) {
            // The thread may be setting another at this moment, which must prevail.
            MethodHandles.privateLookupIn(Thread.class, MethodHandles.lookup())
                    .findVarHandle(Thread.class, "contextClassLoader", ClassLoader.class)
                    .compareAndSet(thread, context, own == null ? ClassLoader.getPlatformClassLoader() : own);
        }
        if (Runtime.version().feature() < 24 && System.getSecurityManager() == null) {
            dropAccessContext(thread, retired);
        }
    }

    private static void dropAccessContext(Thread thread, RetiredLoaders retired) throws ReflectiveOperationException {
        Field field = JdkAccess.field(Thread.class, "inheritedAccessControlContext");
        if (field.get(thread) instanceof AccessControlContext inherited && mentions(inherited, retired)) {
            // The combiner says who the thread is logged in as, which a live library still needs.
            DomainCombiner login = inherited.getDomainCombiner();
            field.set(
                    thread,
                    new AccessControlContext(
                            new AccessControlContext(new ProtectionDomain[0]),
                            isTheirs(login, retired) ? null : login));
        }
    }

    private static boolean mentions(AccessControlContext context, RetiredLoaders retired)
            throws ReflectiveOperationException {
        return isTheirs(context.getDomainCombiner(), retired)
                || JdkAccess.read(context, "context") instanceof ProtectionDomain[] domains
                        && Arrays.stream(domains).anyMatch(domain -> retired.include(domain.getClassLoader()));
    }

    private static boolean isTheirs(DomainCombiner login, RetiredLoaders retired) {
        return login instanceof SubjectDomainCombiner known
                && Arrays.stream(known.getSubject().getPrincipals().toArray()).anyMatch(retired::own);
    }
}
