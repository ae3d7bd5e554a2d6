package sunda.udf;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import sunda.jars.Checksum;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/**
 * The checked properties of {@code CREATE FUNCTION}.
 *
 * @param files in class path order; empty when the function names none
 * @param addedJars those of {@code ADD JAR}, which come after the files, or after the installation's folders
 * @param resources the files of {@code USING FILE}
 * @param checksums what the first jar must have
 */
record FunctionProperties(
        String symbol,
        List<String> files,
        List<String> addedJars,
        List<String> resources,
        Optional<Boolean> staticLoad,
        Optional<HiveVersion> hiveVersion,
        List<Checksum> checksums) {
    static final String STATIC_LOAD = "static_load";

    static FunctionProperties parse(Map<String, String> properties) {
        String symbol = "";
        Optional<Boolean> staticLoad = Optional.empty();
        Optional<HiveVersion> hiveVersion = Optional.empty();
        Map<Integer, String> files = new TreeMap<>();
        Map<Integer, String> addedJars = new TreeMap<>();
        Map<Integer, String> resources = new TreeMap<>();
        List<Checksum> checksums = new ArrayList<>();
        for (Map.Entry<String, String> property : properties.entrySet()) {
            String key = property.getKey();
            String value = property.getValue();
            if (key.equals("symbol")) {
                symbol = value.strip();
            } else if (key.equals(STATIC_LOAD)) {
                staticLoad = Optional.of(parseBoolean(key, value));
            } else if (key.equals(HiveVersion.PROPERTY)) {
                hiveVersion = Optional.of(HiveVersion.parse(value));
            } else if (key.equals("analytic")) {
                // StarRocks's definitions carry it, but the class shows whether it serves windows.
                parseBoolean(key, value);
            } else if (key.equals("md5")) {
                checksums.add(Checksum.parse(key, "MD5", value));
            } else if (key.equals("sha256")) {
                checksums.add(Checksum.parse(key, "SHA-256", value));
            } else {
                if (key.startsWith("resource")) {
                    resources.put(position(key, "resource"), value);
                } else if (key.startsWith("added_jar")) {
                    addedJars.put(position(key, "added_jar"), value);
                } else if (files.put(key.equals("object_file") ? 0 : position(key, "file"), value) != null) {
                    throw invalid("'object_file' is the old name of 'file', and both are set; keep only 'file'");
                }
                if (value.isBlank()) {
                    throw invalid("the property '" + key + "' is empty; give a path, or leave the property out");
                }
            }
        }
        if (symbol.isEmpty()) {
            throw invalid("the property 'symbol' is missing; set it to the function's class, such as com.acme.Mask");
        }
        return new FunctionProperties(
                symbol,
                List.copyOf(files.values()),
                List.copyOf(addedJars.values()),
                List.copyOf(resources.values()),
                staticLoad,
                hiveVersion,
                List.copyOf(checksums));
    }

    /** The place of {@code stem}, or of {@code stem.1} and so on. */
    private static int position(String key, String stem) {
        if (key.equals(stem)) {
            return 0;
        }
        if (key.startsWith(stem + ".")) {
            String number = key.substring(stem.length() + 1);
            if (number.matches("[1-9][0-9]{0,8}")) {
                return Integer.parseInt(number);
            }
        }
        throw invalid("unknown property '" + key + "'; the known ones are symbol, file (then file.1, file.2 and so on),"
                + " added_jar and resource (likewise), md5, sha256, static_load, hive_version, analytic, type,"
                + " always_nullable, volatility and expiration_time");
    }

    private static boolean parseBoolean(String key, String value) {
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw invalid("the property '" + key + "' is '" + value + "'; set it to true or false");
        }
        return Boolean.parseBoolean(value);
    }

    private static PluginException invalid(String message) {
        return new PluginException(ErrorKind.INVALID_INPUT, message);
    }
}
