package sunda.iceberg;

import java.util.List;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.TableMetadata;
import sunda.hadoop.Storage;

/**
 * A whole metadata table. It names the metadata file, which never changes, since the table's properties may hold secrets.
 *
 * @param snapshotId null when nothing was ever committed
 */
record SystemSplit(String metadataFile, Place place, Long snapshotId, MetadataTableType type, List<String> columns) {
    TableState load(Storage storage) {
        TableMetadata metadata = TableState.read(storage, metadataFile);
        return new TableState(
                metadata, place, snapshotId == null ? null : metadata.snapshot(snapshotId), metadata.schema());
    }
}
