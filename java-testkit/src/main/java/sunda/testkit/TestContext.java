package sunda.testkit;

import java.nio.file.Path;
import java.time.ZoneId;
import sunda.spi.PluginContext;

/** What the host would pass to {@link sunda.spi.Plugin#start}. */
public record TestContext(Path home, Path directory, ZoneId timeZone) implements PluginContext {}
