package sunda.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;

/** A catalog's storage properties and the configuration files as they are now. Cheap to read; immutable. */
final class Settings {
    private static final String HADOOP_PREFIX = "hadoop.";
    private static final List<String> PREFIXES = List.of(HADOOP_PREFIX, "fs.", "dfs.", "ipc.", "io.", "juicefs.");

    /** Keeps an id, which any library may log, from confirming a guess at a secret. */
    private static final String SALT = UUID.randomUUID().toString();

    private final Map<String, String> own;
    private final List<SiteFile> files;
    private final String id;

    private Settings(Map<String, String> own, List<SiteFile> files) {
        this.own = own;
        this.files = files;
        id = digest();
    }

    static boolean takes(String key) {
        return PREFIXES.stream().anyMatch(key::startsWith) || S3Settings.takes(key);
    }

    static Settings read(SortedMap<String, String> properties) {
        Map<String, String> own = new TreeMap<>();
        properties.forEach((key, value) -> {
            if (key.startsWith(HADOOP_PREFIX)) {
                own.put(key.substring(HADOOP_PREFIX.length()), value);
            }
        });
        properties.forEach((key, value) -> {
            if (!S3Settings.takes(key)) {
                own.put(key, value);
            }
        });
        own.putAll(S3Settings.translate(properties));
        return new Settings(own, SiteFile.find(own.getOrDefault(SiteFile.RESOURCES, "")));
    }

    /** Equal for equal settings, within this process. */
    String id() {
        return id;
    }

    /** Every layer, flattened, so that neither a reload nor a "final" mark can change the order. */
    Configuration merge() {
        Map<String, String> merged = new HashMap<>(Defaults.VALUES);
        files.forEach(file -> merged.putAll(file.parse()));
        S3Settings.putCatalogFirst(own, merged);
        Configuration configuration = new Configuration(false);
        configuration.setClassLoader(Settings.class.getClassLoader());
        merged.forEach(configuration::set);
        own.forEach(configuration::set);
        return configuration;
    }

    private String digest() {
        MessageDigest digest;
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
        add(digest, SALT);
        own.forEach((key, value) -> {
            add(digest, key);
            add(digest, value);
        });
        files.forEach(file -> add(digest, file.content()));
        return HexFormat.of().formatHex(digest.digest());
    }

    private static void add(MessageDigest digest, String text) {
        digest.update((text.length() + ":" + text).getBytes(UTF_8));
    }
}
