package sunda.spi;

import java.nio.file.Path;
import java.time.ZoneId;

/** What the host tells a plugin about its surroundings. The host implements it. */
public interface PluginContext {
    /** The installation's folder, which holds {@code plugins/jdbc_drivers}, {@code custom_lib} and the like. */
    Path home();

    /** The plugin's own folder. Its subfolders are not on the class path; the plugin may make loaders from them. */
    Path directory();

    /** The {@code time_zone} setting, which need not be the JVM's default zone. */
    ZoneId timeZone();
}
