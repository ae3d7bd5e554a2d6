package sunda.hudi;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodiePartitionMetadata;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;
import org.apache.hudi.storage.hadoop.HoodieHadoopStorage;
import sunda.hadoop.Storage;
import sunda.spi.Cancellation;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Where a table's files are. Paths inside it are relative, with the empty one for the folder itself. */
record TableFolder(Storage storage, Path root) {
    /** A folder's files, and the relative paths of its subfolders. */
    record Listing(List<FileStatus> files, List<String> folders) {
        boolean hasPartitionMarker() {
            return files.stream()
                    .anyMatch(file -> file.getPath()
                            .getName()
                            .startsWith(HoodiePartitionMetadata.HOODIE_PARTITION_METAFILE_PREFIX));
        }
    }

    static String join(String folder, String name) {
        return folder.isEmpty() ? name : folder + "/" + name;
    }

    /** Joined as text, because a name with a colon would otherwise be taken for a URI. */
    Path resolve(String relative) {
        return relative.isEmpty() ? root : new Path(root.toString().replaceFirst("/?$", "/") + relative);
    }

    /** The partition at a location. Its host is not compared, since a metastore may spell that differently. */
    String relativize(String location) {
        String path = new Path(location).toUri().getPath() + "/";
        String prefix = root.toUri().getPath().replaceFirst("/?$", "/");
        if (!path.startsWith(prefix)) {
            throw new PluginException(
                    ErrorKind.INVALID_INPUT,
                    "the metastore has a partition at " + location + ", outside the table " + root
                            + "; sync the table again, or set use_hive_sync_partition to false");
        }
        return path.substring(prefix.length()).replaceFirst("/$", "");
    }

    HoodieStorage hudiStorage() {
        return new HoodieHadoopStorage(
                new StoragePath(root.toUri()), new HadoopStorageConfiguration(storage.configuration()));
    }

    /** A folder that is gone is empty: the commits tell whether anything is lost with it. */
    Listing list(HoodieStorage through, String folder) throws IOException {
        Cancellation.check();
        Listing listing = new Listing(new ArrayList<>(), new ArrayList<>());
        FileStatus[] entries;
        try {
            entries = ((FileSystem) through.getFileSystem()).listStatus(resolve(folder));
        } catch (FileNotFoundException e) {
            return listing;
        }
        Arrays.sort(entries);
        for (FileStatus entry : entries) {
            String name = entry.getPath().getName();
            if (!entry.isDirectory()) {
                listing.files().add(entry);
            } else if (!name.equals(HoodieTableMetaClient.METAFOLDER_NAME)) {
                listing.folders().add(join(folder, name));
            } else if (!folder.isEmpty()) {
                // Another table lives here.
                return new Listing(List.of(), List.of());
            }
        }
        return listing;
    }
}
