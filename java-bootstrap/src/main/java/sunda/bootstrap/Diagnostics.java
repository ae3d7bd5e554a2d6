package sunda.bootstrap;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** Runs what {@code jcmd} would, without attaching. */
final class Diagnostics {
    private Diagnostics() {}

    static void run(Call call) throws JMException {
        Object report = ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        call.request().text(),
                        new Object[] {new String[0]},
                        new String[] {String[].class.getName()});
        call.reply().text(String.valueOf(report));
    }
}
