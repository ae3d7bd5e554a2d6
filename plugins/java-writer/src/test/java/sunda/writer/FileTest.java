package sunda.writer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sunda.spi.Writer;

class FileTest extends WriterFixture {
    private Path file;

    @BeforeEach
    void makeOldFile() throws Exception {
        file = Files.writeString(folder.resolve("old file.csv"), "old");
    }

    @Test
    void commitReplacesTheFileAndKeepsItsPermissions() throws Exception {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw----"));
        try (Writer writer = open(file)) {
            write(writer, "new".repeat(50_000));
            assertThat(file).hasContent("old");
            assertThat(files())
                    .filteredOn(path -> path.getFileName().toString().startsWith("."))
                    .singleElement()
                    .satisfies(hidden -> {
                        assertThat(permissions(hidden)).isEqualTo("rw-------");
                    });
            writer.commit();
        }
        assertThat(file).hasContent("new".repeat(50_000));
        assertThat(permissions(file)).isEqualTo("rw-rw----");
        assertThat(files()).containsExactly(file);
    }

    @Test
    void aNewFileIsLikeAnyOther() throws Exception {
        Path longest = folder.resolve("n".repeat(255));
        commit(longest, "new");
        assertThat(longest).hasContent("new");
        assertThat(permissions(longest)).isEqualTo(permissions(file));
    }

    @Test
    void abortAndCloseLeaveOnlyTheOldFile() throws Exception {
        try (Writer writer = open(file)) {
            write(writer, "new");
            writer.cancel();
            assertThatThrownBy(() -> write(writer, "more")).hasMessageContaining("cancelled");
            writer.abort();
            assertThat(files()).containsExactly(file);
        }
        try (Writer writer = open(file)) {
            write(writer, "new");
        }
        assertThat(file).hasContent("old");
        assertThat(files()).containsExactly(file);
    }

    @Test
    void aFailedCommitLeavesNothing() throws Exception {
        Path taken = folder.resolve("taken");
        try (Writer writer = open(taken)) {
            Files.createDirectory(taken);
            assertThatThrownBy(writer::commit).hasMessageContaining("is a folder");
            writer.abort();
        }
        assertThat(files()).containsExactlyInAnyOrder(file, taken);
    }

    @Test
    void followsLinksEvenToAMissingFile() throws Exception {
        for (Path target : List.of(file, folder.resolve("missing"))) {
            Path link = Files.createSymbolicLink(Path.of(target + ".link"), target.getFileName());
            commit(link, "new");
            assertThat(link).isSymbolicLink();
            assertThat(target).hasContent("new");
        }
    }

    @Test
    void takesUrlsAndTheAlias() throws Exception {
        for (String url : List.of(file.toUri().toString(), "FILE:" + file)) {
            commit(url, url);
            assertThat(file).hasContent(url);
        }
        try (Writer writer = open(Map.of("file_path", file.toString()), ONE_STRING)) {
            writer.commit();
        }
        assertThat(file).isEmptyFile();
    }

    @Test
    void refusesWhatIsNotARegularFileInAFolder() throws Exception {
        Path pipe = folder.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));
        assertThatThrownBy(() -> open(pipe)).hasMessageContaining("a device, a pipe");
        assertThatThrownBy(() -> open(loop)).hasMessageContaining("cannot write");
        assertThatThrownBy(() -> open(folder)).hasMessageContaining("is a folder");
        assertThatThrownBy(() -> open(folder + "/new/")).hasMessageContaining("add a file name");
        assertThatThrownBy(() -> open(folder + "/no/a")).hasMessageContaining("there is no folder " + folder + "/no;");
        assertThatThrownBy(() -> open("s3://bucket/a")).hasMessageContaining("only local files");
        assertThatThrownBy(() -> open(file.toUri() + "#1")).hasMessageContaining("not a URL of the form");
        assertThatThrownBy(() -> open(Map.of(), ONE_STRING)).hasMessageContaining("'location' is missing");
        assertThatThrownBy(() -> open(Map.of("location", file.toString()), List.of()))
                .hasMessageContaining("no column");
        assertThat(files()).containsExactlyInAnyOrder(file, pipe, loop);
    }

    /** A limit on file size acts as a full disk does: one write is cut short, and the next fails. */
    @Test
    void runningOutOfRoomIsAnError() throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String limited = "ulimit -f 1 && exec \"$0\" -XX:-UsePerfData -cp \"$@\"";
        String classPath = System.getProperty("java.class.path");
        Process child = new ProcessBuilder("sh", "-c", limited, java, classPath, Child.class.getName(), file.toString())
                .redirectErrorStream(true)
                .start();
        assertThat(child.getInputStream()).asString(UTF_8).contains("cannot write " + file);
        assertThat(child.waitFor()).isOne();
        assertThat(file).hasContent("old");
        assertThat(files()).containsExactly(file);
    }

    static final class Child {
        public static void main(String[] arguments) throws Exception {
            commit(arguments[0], "x".repeat(2_000));
        }
    }

    private static String permissions(Path path) throws Exception {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
