package sunda.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sunda.hadoop.KeyEchoFileSystem.CREATED;
import static sunda.hadoop.KeyEchoFileSystem.KEY;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharingTest {
    private static final Path FILE = new Path("echo://bucket/file");

    @BeforeEach
    void forget() {
        CREATED.clear();
    }

    private static String keyOf(Configuration configuration) {
        try (FileSystem fileSystem = FILE.getFileSystem(configuration)) {
            return fileSystem.getFileStatus(FILE).getOwner();
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void catalogsOnOneBucketKeepTheirOwnKeysOnAnyThreadAndCopy() throws Exception {
        try (Storage a = Storage.open(Map.of(KEY, "a"));
                Storage b = Storage.open(Map.of(KEY, "b"))) {
            Configuration rebuilt = new Configuration();
            b.configuration().forEach(entry -> rebuilt.set(entry.getKey(), entry.getValue()));
            FutureTask<String> elsewhere = new FutureTask<>(() -> keyOf(rebuilt));
            Thread thread = new Thread(elsewhere);
            thread.setContextClassLoader(null);
            assertThat(keyOf(new Configuration(a.configuration()))).isEqualTo("a");
            thread.start();
            assertThat(elsewhere.get()).isEqualTo("b");
            assertThat(keyOf(FILE.getFileSystem(a.configuration()).getConf())).isEqualTo("a");
            assertThat(CREATED).hasSize(2);
        }
    }

    @Test
    void aKeyRotatedInAFileIsUsedNextWhileAnOlderReadGoesOn(@TempDir java.nio.file.Path folder) throws Exception {
        var file = Files.writeString(folder.resolve("keys.xml"), Fixtures.site(KEY, "old"));
        try (Storage catalog = Storage.open(Map.of("hadoop.config.resources", file.toString()))) {
            FileSystem running = FILE.getFileSystem(catalog.configuration());
            Files.writeString(file, Fixtures.site(KEY, "new"));
            assertThat(keyOf(catalog.configuration())).isEqualTo("new");
            assertThat(running.getFileStatus(FILE).getOwner()).isEqualTo("old");
        }
        assertThat(CREATED).hasSize(2).allMatch(fileSystem -> fileSystem.closed);
    }

    @Test
    void onlyTheLastLeaseClosesAndOnlyItsOwn() throws Exception {
        try (Storage b = Storage.open(Map.of(KEY, "b"))) {
            Storage a = Storage.open(Map.of(KEY, "a"));
            Storage plan = a.share();
            Configuration ofA = a.configuration();
            FileSystem scanOfA = FILE.getFileSystem(ofA);
            FileSystem scanOfB = FILE.getFileSystem(b.configuration());
            a.close();
            a.close();
            assertThat(scanOfA.getFileStatus(FILE).getOwner()).isEqualTo("a");
            plan.close();
            assertThat(CREATED).extracting(fileSystem -> fileSystem.closed).containsExactly(true, false);
            assertThat(scanOfB.getFileStatus(FILE).getOwner()).isEqualTo("b");
            assertThatThrownBy(() -> FILE.getFileSystem(ofA)).hasMessageContaining("was closed");
        }
    }

    @Test
    void aThousandSplitsShareOneInstance() {
        try (Storage plan = Storage.open(Map.of(KEY, "a", "warehouse", "ignored"))) {
            IntStream.range(0, 1_000).parallel().forEach(split -> {
                try (Storage scanner = Storage.open(plan.properties())) {
                    assertThat(keyOf(scanner.configuration())).isEqualTo("a");
                }
            });
            assertThat(CREATED).hasSize(1);
        }
    }

    @Test
    void aSchemeNamedByAPropertyIsSharedAndHasTheCatalogsUser() throws Exception {
        Path path = new Path("named://bucket/file");
        try (Storage storage =
                Storage.open(Map.of("fs.named.impl", KeyEchoFileSystem.class.getName(), "hadoop.username", "ann"))) {
            path.getFileSystem(storage.configuration()).close();
            FileSystem fileSystem = path.getFileSystem(storage.configuration());
            assertThat(fileSystem.getFileStatus(path).getGroup()).isEqualTo("ann");
            assertThat(fileSystem.getScheme()).isEqualTo("echo");
            assertThat(fileSystem.getUri()).hasToString("named://bucket/");
            assertThat(CREATED).hasSize(1);
        }
    }
}
