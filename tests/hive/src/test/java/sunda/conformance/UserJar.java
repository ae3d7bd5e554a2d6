package sunda.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** A user's jar, compiled from a folder of {@code functions/} against a published hive-exec. */
final class UserJar {
    private UserJar() {}

    /** As with a user's build, the jar has no class of Hive's packages. */
    static Path compile(String folder, String hiveVersion, Path scratch) throws IOException {
        Path classes = Files.createDirectory(scratch.resolve(folder));
        String classPath =
                Folders.library("hive-exec-" + hiveVersion) + File.pathSeparator + Folders.library("hadoop-client-api");
        List<String> arguments =
                new ArrayList<>(List.of("-proc:none", "-nowarn", "-cp", classPath, "-d", classes.toString()));
        filesUnder(Folders.MODULE.resolve("functions").resolve(folder)).forEach(file -> arguments.add(file.toString()));
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, null, messages, arguments.toArray(String[]::new));
        assertThat(status).as(messages.toString(StandardCharsets.UTF_8)).isZero();

        Path jar = scratch.resolve(folder + ".jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Path file : filesUnder(classes)) {
                if (!file.startsWith(classes.resolve("org"))) {
                    out.putNextEntry(new JarEntry(classes.relativize(file).toString()));
                    Files.copy(file, out);
                }
            }
        }
        return jar;
    }

    private static List<Path> filesUnder(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }
}
