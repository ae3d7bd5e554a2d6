package sunda.spi.internal;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Copies of files that code is loaded from, so that overwriting the originals disturbs nothing. Thread-safe. */
public final class PrivateCopy implements Closeable {
    /** The host removes this folder when the process ends. */
    private static final String SCRATCH = "sunda.scratch.dir";

    private static final AtomicLong NAMED = new AtomicLong();

    /** Files and folders, each after its parent. */
    private final List<File> made = new ArrayList<>();

    private Path folder;

    /** Touches no file until the first is added. */
    public PrivateCopy() {}

    /** Copies all of them, or closes this and throws. */
    public List<Path> addAll(List<Path> originals) {
        try {
            List<Path> copies = new ArrayList<>();
            for (Path original : originals) {
                copies.add(add(original));
            }
            return copies;
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** The copy has the original's name, and lies in {@link #folder} unless that name is taken. */
    public synchronized Path add(Path original) {
        if (!Files.isRegularFile(original) || !Files.isReadable(original)) {
            throw new PluginException(ErrorKind.INVALID_INPUT, original + " is not a readable file; install it again");
        }
        try {
            Path copy = folder().resolve(original.getFileName());
            if (Files.exists(copy)) {
                copy = own(newFolder(folder, "namesake-")).resolve(original.getFileName());
            }
            return Files.copy(original, own(copy));
        } catch (IOException e) {
            throw new PluginException(
                    ErrorKind.EXTERNAL,
                    "cannot copy " + original + " into " + scratch() + "; make that a writable folder with room",
                    e);
        }
    }

    public synchronized Path folder() throws IOException {
        if (folder == null) {
            folder = own(newFolder(scratch(), "sunda-code-"));
        }
        return folder;
    }

    /** An empty file, for a copy that the caller makes and deletes. */
    public static Path newFile(String prefix, String suffix) throws IOException {
        if (isHosted()) {
            return Files.createFile(scratch().resolve(uniqueName(prefix) + suffix));
        }
        Path file = Files.createTempFile(scratch(), prefix, suffix);
        file.toFile().deleteOnExit();
        return file;
    }

    private static Path newFolder(Path parent, String prefix) throws IOException {
        return isHosted()
                ? Files.createDirectory(parent.resolve(uniqueName(prefix)))
                : Files.createTempDirectory(parent, prefix);
    }

    /** The host's folder is private, so names there need no secure random numbers, which are slow to start. */
    private static String uniqueName(String prefix) {
        return prefix + NAMED.incrementAndGet() + "-" + System.nanoTime();
    }

    private static boolean isHosted() {
        return System.getProperty(SCRATCH) != null;
    }

    private static Path scratch() {
        return Path.of(System.getProperty(SCRATCH, System.getProperty("java.io.tmpdir")));
    }

    private Path own(Path path) {
        File file = path.toFile();
        made.add(file);
        if (!isHosted()) {
            file.deleteOnExit();
        }
        return path;
    }

    /** Deletes the copies. What is open or mapped stays readable. */
    @Override
    public synchronized void close() {
        while (!made.isEmpty()) {
            made.remove(made.size() - 1).delete();
        }
        folder = null;
    }
}
