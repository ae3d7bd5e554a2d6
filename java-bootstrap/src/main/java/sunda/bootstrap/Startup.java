package sunda.bootstrap;

import java.net.URLConnection;
import java.util.function.BiPredicate;
import sunda.spi.internal.JdkClasses;

/** What happens once, when Rust has created or adopted the JVM. */
final class Startup {
    private Startup() {}

    static void run(Decoder request) throws Exception {
        boolean adopted = request.flag();
        String hadoopLog = request.text();
        if (request.flag()) {
            System.setProperty("sunda.scratch.dir", request.text());
        }
        Failures.prepare();
        Stop.prepare();
        // A lambda here would slow every start.
        JdkClasses.redefineWith(new BiPredicate<>() {
            @Override
            public boolean test(Class<?> type, byte[] classFile) {
                return Natives.redefine(type, classFile);
            }
        });
        // The cache would serve resources from a jar that has since been replaced.
        URLConnection.setDefaultUseCaches("jar", false);
        HostLog.install(adopted);
        if (!adopted) {
            SystemHadoop.prepare(hadoopLog);
        }
    }
}
