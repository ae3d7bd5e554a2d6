package sunda.hive;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** What a metastore says of a table, and whether the table's files are simply its rows. */
record Definition(Table table) {
    private static final String SPARK_PROVIDER = "spark.sql.sources.provider";

    String name() {
        return table.getDbName() + "." + table.getTableName();
    }

    List<FieldSchema> partitionColumns() {
        return table.isSetPartitionKeys() ? table.getPartitionKeys() : List.of();
    }

    /** Spark goes by the SerDe's {@code path}, and need not keep the descriptor's location the same. */
    Optional<String> location() {
        return sparkProvider()
                .flatMap(provider -> find(serde().getParameters(), "path"))
                .or(() -> Optional.ofNullable(descriptor().getLocation()))
                .filter(location -> !location.isBlank());
    }

    /** Writers that keep no statistics leave 0 or -1 behind. */
    OptionalLong statistic(String... keys) {
        return Stream.of(keys)
                .flatMap(key -> parameter(key).stream())
                .filter(text -> text.matches("\\d{1,18}"))
                .mapToLong(Long::parseLong)
                .filter(number -> number > 0)
                .findFirst();
    }

    void requireReadable() {
        String inputFormat = Objects.requireNonNullElse(descriptor().getInputFormat(), "");
        if ("VIRTUAL_VIEW".equals(table.getTableType())) {
            throw refusal("a view, whose SQL is another engine's; query the tables under it");
        }
        Optional<OtherFormat> other = Stream.of(
                        parameter("table_type"),
                        parameter("storage_handler"),
                        sparkProvider(),
                        Optional.ofNullable(serde().getSerializationLib()))
                .flatMap(name -> name.flatMap(OtherFormat::named).stream())
                .findFirst();
        if (other.isPresent()) {
            throw other.get().refusal(name());
        }
        if (parameter("transactional").filter(Boolean::parseBoolean).isPresent()) {
            boolean insertOnly = parameter("transactional_properties")
                    .filter("insert_only"::equalsIgnoreCase)
                    .isPresent();
            throw transactional(name(), insertOnly ? "an insert-only transactional" : "a transactional (ACID)");
        }
        if (parameter("storage_handler").isPresent()) {
            throw refusal("kept by the storage handler "
                    + parameter("storage_handler").get()
                    + "; read its source directly, or copy it to a table of files");
        }
        requirePlainInput(name(), inputFormat);
        sparkProvider().ifPresent(provider -> requireHiveForm(provider, inputFormat));
        if (partitionColumns().isEmpty() && location().isEmpty()) {
            throw refusal("without a location; give it one with Hive's ALTER TABLE ... SET LOCATION");
        }
    }

    /** These input formats read other files than those in the folder, or only some of them. */
    static void requirePlainInput(String subject, String inputFormat) {
        Optional<OtherFormat> other = OtherFormat.named(inputFormat);
        if (other.isPresent()) {
            throw other.get().refusal(subject);
        }
        if (inputFormat.contains("Symlink")) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED,
                    subject + " is made of symlink files (" + inputFormat + "); read the files that they point to");
        }
    }

    static PluginException transactional(String name, String kind) {
        return new PluginException(
                ErrorKind.UNSUPPORTED,
                name + " is " + kind + " table, which cannot be read; copy it with Hive to an external table");
    }

    /** Spark stores a table that it cannot describe to Hive as a SequenceFile table with one made-up column. */
    private void requireHiveForm(String provider, String inputFormat) {
        List<FieldSchema> columns = descriptor().isSetCols() ? descriptor().getCols() : List.of();
        boolean placeholder = columns.isEmpty()
                || columns.size() == 1
                        && columns.get(0).getName().equals("col")
                        && columns.get(0).getType().equals("array<string>");
        boolean sameFormat = Stream.of("parquet", "orc", "avro")
                .anyMatch(format ->
                        provider.toLowerCase(Locale.ROOT).contains(format) && inputFormat.contains("." + format + "."));
        if (placeholder || !sameFormat) {
            throw refusal("a Spark data-source table (USING " + provider + ") that only Spark can describe;"
                    + " copy it to a table STORED AS PARQUET, or read its folder with CREATE EXTERNAL TABLE");
        }
        if (statistic("spark.sql.sources.schema.numPartCols").isPresent()
                && parameter("spark.sql.partitionProvider")
                        .filter("catalog"::equals)
                        .isEmpty()) {
            throw refusal("a Spark data-source table whose partitions are not in the metastore;"
                    + " run MSCK REPAIR TABLE in Spark");
        }
    }

    private Optional<String> sparkProvider() {
        return parameter(SPARK_PROVIDER).filter(provider -> !provider.equalsIgnoreCase("hive"));
    }

    private PluginException refusal(String what) {
        return new PluginException(ErrorKind.UNSUPPORTED, name() + " is " + what);
    }

    private StorageDescriptor descriptor() {
        return table.isSetSd() ? table.getSd() : new StorageDescriptor();
    }

    private SerDeInfo serde() {
        return descriptor().isSetSerdeInfo() ? descriptor().getSerdeInfo() : new SerDeInfo();
    }

    private Optional<String> parameter(String key) {
        return find(table.getParameters(), key);
    }

    /** Hive honours some keys in upper case too. */
    private static Optional<String> find(Map<String, String> parameters, String key) {
        return Optional.ofNullable(parameters)
                .map(given -> given.getOrDefault(key, given.get(key.toUpperCase(Locale.ROOT))));
    }
}
