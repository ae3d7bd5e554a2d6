package sunda.paimon;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.ByteArraySeekableStream;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.SeekableInputStream;
import org.apache.paimon.fs.SeekableInputStreamWrapper;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.apache.paimon.shade.org.apache.avro.io.BinaryDecoder;
import org.apache.paimon.shade.org.apache.avro.io.DecoderFactory;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.DeletionFile;
import org.apache.paimon.utils.IOExceptionSupplier;
import org.apache.paimon.utils.JsonSerdeUtil;

/**
 * Refuses files that were cut short, as they are opened. Paimon would take the end of such an Avro or text file for the
 * end of its rows, and an empty ORC file for one without rows. Thread-safe.
 */
final class Completeness {
    private static final byte[] AVRO_MAGIC = {'O', 'b', 'j', 1};
    private static final int AVRO_SYNC_BYTES = 16;

    /** By name, since Paimon names each file with a UUID. */
    private final Map<String, Long> sizes = new ConcurrentHashMap<>();

    private final Set<String> deletionFiles = ConcurrentHashMap.newKeySet();

    private final Set<Path> brokenJson = ConcurrentHashMap.newKeySet();

    /** Refuses nothing, since Paimon waits for a snapshot that is still being written. Its error names no file, though. */
    void noteText(Path path, String text) {
        if (Stream.of("snapshot-", "schema-", "tag-").noneMatch(path.getName()::startsWith) || isJsonObject(text)) {
            brokenJson.remove(path);
        } else {
            brokenJson.add(path);
        }
    }

    private static boolean isJsonObject(String text) {
        try {
            return JsonSerdeUtil.OBJECT_MAPPER_INSTANCE.readTree(text).isObject();
        } catch (IOException e) {
            return false;
        }
    }

    Optional<Path> brokenJson() {
        return brokenJson.stream().findAny();
    }

    void expectManifests(FileStoreTable table, Snapshot snapshot) {
        expect(snapshot.baseManifestList(), snapshot.baseManifestListSize());
        expect(snapshot.deltaManifestList(), snapshot.deltaManifestListSize());
        for (ManifestFileMeta manifest :
                table.store().manifestListFactory().create().readDataManifests(snapshot)) {
            expect(manifest.fileName(), manifest.fileSize());
        }
    }

    void expectFiles(DataSplit split) {
        split.dataFiles().forEach(file -> expect(file.fileName(), file.fileSize()));
        for (DeletionFile file : split.deletionFiles().orElse(List.of())) {
            if (file != null) {
                String name = new Path(file.path()).getName();
                deletionFiles.add(name);
                sizes.merge(name, file.offset() + file.length(), Math::max);
            }
        }
    }

    private void expect(String name, Long size) {
        if (size != null) {
            sizes.put(name, size);
        }
    }

    SeekableInputStream open(Path path, IOExceptionSupplier<Long> size, IOExceptionSupplier<SeekableInputStream> stream)
            throws IOException {
        Long expected = sizes.get(path.getName());
        if (expected != null) {
            long actual = size.get();
            if (actual < expected) {
                throw truncated(path, "it has " + actual + " bytes, and the table records " + expected);
            }
            return deletionFiles.contains(path.getName()) ? new DeletionStream(path, stream.get()) : stream.get();
        }
        return path.getParent().getName().equals("manifest") ? openManifest(path, stream) : stream.get();
    }

    /** No size is recorded for an index manifest, nor for the manifest lists of older tables. */
    private static SeekableInputStream openManifest(Path path, IOExceptionSupplier<SeekableInputStream> stream)
            throws IOException {
        byte[] bytes;
        try (InputStream in = stream.get()) {
            bytes = in.readAllBytes();
        }
        int magic = AVRO_MAGIC.length;
        if (bytes.length < magic || Arrays.equals(bytes, 0, magic, AVRO_MAGIC, 0, magic) && !endsWithSync(bytes)) {
            throw truncated(path, "it ends within a block");
        }
        return new ByteArraySeekableStream(bytes);
    }

    /** An Avro file's header and each of its blocks end with the same marker. */
    private static boolean endsWithSync(byte[] avro) throws IOException {
        BinaryDecoder header = DecoderFactory.get().binaryDecoder(avro, null);
        byte[] sync = new byte[AVRO_SYNC_BYTES];
        try {
            header.skipFixed(AVRO_MAGIC.length);
            for (long entries = header.readMapStart(); entries > 0; entries = header.mapNext()) {
                for (long i = 0; i < entries; i++) {
                    header.skipString();
                    header.skipBytes();
                }
            }
            header.readFixed(sync);
        } catch (EOFException e) {
            return false;
        }
        return Arrays.equals(avro, avro.length - sync.length, avro.length, sync, 0, sync.length);
    }

    private static IOException truncated(Path path, String evidence) {
        return new IOException(path + " is truncated: " + evidence);
    }

    /** A vector's recorded length may leave out its frame, so only reading it shows that it is whole. */
    private static final class DeletionStream extends SeekableInputStreamWrapper {
        private final Path path;

        DeletionStream(Path path, SeekableInputStream in) {
            super(in);
            this.path = path;
        }

        @Override
        public int read() throws IOException {
            return beforeEnd(super.read());
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            return beforeEnd(super.read(buffer, offset, length));
        }

        private int beforeEnd(int result) throws IOException {
            if (result < 0) {
                throw truncated(path, "it ends within a deletion vector");
            }
            return result;
        }
    }
}
