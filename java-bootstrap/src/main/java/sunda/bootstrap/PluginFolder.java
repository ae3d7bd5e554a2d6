package sunda.bootstrap;

import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.PrivateCopy;
import sunda.spi.internal.Scratch;

/** The private copy of a plugin's files, whose jars are checked before any of their classes is loaded. */
final class PluginFolder implements Closeable {
    private static final String SERVICE_ENTRY = "META-INF/services/sunda.spi.Plugin";
    private static final String SPI_ENTRY = PluginClassLoader.SPI_PATH + "Plugin.class";
    private static final String VERSION_ATTRIBUTE = "Sunda-Plugin-Api-Version";
    private static final String UNREADABLE = " is not a readable jar; install it again";

    private final List<Path> jars = new ArrayList<>();
    /** The JDK reads a jar's index once for all who have it open, so a loader that opens these meanwhile saves that time. */
    private final List<JarFile> opened = new ArrayList<>();

    private Path mainJar;
    private Attributes manifest;

    /** Copies and checks the plugin's files. The caller owns {@code copy}. */
    void read(Path directory, PrivateCopy copy) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            for (Path entry : entries) {
                String name = entry.getFileName().toString();
                // Hidden files include the ._name.jar that macOS leaves in archives.
                if (name.startsWith(".") || Files.isDirectory(entry)) {
                    continue;
                }
                boolean readable = Files.isRegularFile(entry) && Files.isReadable(entry);
                if (name.endsWith(".jar")) {
                    if (!readable) {
                        throw broken(name + UNREADABLE);
                    }
                    jars.add(copy.add(entry));
                } else if (readable) {
                    copy.add(entry);
                }
            }
        }
        Collections.sort(jars);
        for (Path jar : jars) {
            inspect(jar);
        }
        if (mainJar == null) {
            throw broken("no jar in " + directory + " has " + SERVICE_ENTRY + "; add the plugin's own jar");
        }
    }

    private void inspect(Path path) {
        try {
            JarFile jar = new JarFile(path.toFile(), false);
            opened.add(jar);
            // Going through every entry would slow the start. `sunda plugin check` does that.
            if (jar.getEntry(SPI_ENTRY) != null) {
                throw broken(path.getFileName() + " bundles the SPI class " + SPI_ENTRY
                        + "; depend on sunda-spi with scope provided");
            }
            if (jar.getEntry(SERVICE_ENTRY) != null) {
                if (mainJar != null) {
                    throw broken("both " + mainJar.getFileName() + " and " + path.getFileName()
                            + " declare a plugin; remove the one that is out of date");
                }
                mainJar = path;
                manifest = jar.getManifest() == null
                        ? new Attributes()
                        : jar.getManifest().getMainAttributes();
            }
        } catch (FileNotFoundException | NoSuchFileException e) {
            // The copy has just been made, so the fault is not the plugin's.
            throw Scratch.cannotTake(path.getFileName(), e);
        } catch (IOException | IllegalArgumentException e) {
            throw new PluginException(ErrorKind.INVALID_INPUT, path.getFileName() + UNREADABLE, e);
        }
    }

    /** A host loads its own major version up to its own minor, since a minor version only adds. */
    void requireApiVersion(int major, int minor) {
        String served = major + "." + minor;
        String declared = manifest.getValue(VERSION_ATTRIBUTE);
        if (declared == null) {
            throw broken("the manifest of " + mainJar.getFileName() + " has no " + VERSION_ATTRIBUTE + "; add '"
                    + VERSION_ATTRIBUTE + ": " + served + "'");
        }
        for (int accepted = 0; accepted <= minor; accepted++) {
            if (declared.strip().equals(major + "." + accepted)) {
                return;
            }
        }
        throw broken(mainJar.getFileName() + " declares " + VERSION_ATTRIBUTE + " " + declared.strip()
                + ", but this Sunda serves API version " + served + "; use a build of the plugin for that version");
    }

    /** The JDK packages that the plugin needs opened, as {@code module/package}. */
    List<String> opens() {
        String opens = manifest.getValue("Add-Opens");
        return opens == null || opens.isBlank()
                ? List.of()
                : List.of(opens.strip().split("\\s+"));
    }

    List<Path> jars() {
        return jars;
    }

    @Override
    public void close() throws IOException {
        for (JarFile jar : opened) {
            jar.close();
        }
    }

    static PluginException broken(String reason) {
        return new PluginException(ErrorKind.INVALID_INPUT, reason);
    }
}
