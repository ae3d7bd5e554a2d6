package sunda.iceberg;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionParser;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;

/**
 * A read of a data file or a delete file by Iceberg's own readers.
 *
 * @param nameMapping as JSON; may be null
 * @param filter skips Parquet row groups, and no rows
 * @param undecoded the ids of the fields whose text may stay bytes
 * @param reusesRecords whether a record is void once the next is read
 */
record FileRead(
        StoredFile file,
        FileFormat format,
        long start,
        long length,
        Schema schema,
        String nameMapping,
        Expression filter,
        Map<Integer, Object> constants,
        Set<Integer> undecoded,
        boolean reusesRecords) {

    static FileRead ofData(TableFiles files, DataSplit split, Schema schema) {
        Set<Integer> undecoded = new HashSet<>(schema.idToName().keySet());
        undecoded.removeAll(split.keyIds());
        return new FileRead(
                files.newInputFile(split.file().location(), split.file().bytes()),
                split.file().format(),
                split.start(),
                split.length(),
                schema,
                split.nameMapping(),
                // Given a schema, the parser would refuse one with names that differ only in case.
                ExpressionParser.fromJson(split.filter()),
                split.constants(schema),
                undecoded,
                true);
    }

    static FileRead ofDeletes(TableFiles files, DeleteFile file, Schema schema, Expression filter) {
        long bytes = file.fileSizeInBytes();
        StoredFile stored = files.newInputFile(file.location(), bytes);
        return new FileRead(stored, file.format(), 0, bytes, schema, null, filter, Map.of(), Set.of(), false);
    }

    NameMapping names() {
        return nameMapping == null ? MappingUtil.create(schema) : NameMappingParser.fromJson(nameMapping);
    }

    CloseableIterable<Record> open() throws IOException {
        if (format == FileFormat.PARQUET) {
            return new ParquetRecords(this).open();
        }
        Map<Integer, Object> known = new HashMap<>(constants);
        if (format == FileFormat.ORC) {
            OrcDefaults.addMissing(file, schema, names(), known);
        }
        ReadBuilder<Record, Object> reader = FormatModelRegistry.readBuilder(format, Record.class, file);
        reader.withNameMapping(names()).project(schema).idToConstant(known).split(start, length);
        CloseableIterable<Record> records = (reusesRecords ? reader.reuseContainers() : reader).build();
        return CloseableIterable.transform(records, new TextCheck(this)::checked);
    }
}
