package sunda.udf;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/**
 * The checked properties of {@code CREATE FUNCTION}.
 *
 * @param files in class path order; empty when the function names none
 * @param checksums what the first jar must have
 */
record FunctionProperties(String symbol, List<String> files, boolean staticLoad, List<Checksum> checksums) {
    private static final String NUMBERED_FILE = "file.";

    static FunctionProperties parse(Map<String, String> properties) {
        String symbol = "";
        boolean staticLoad = false;
        Map<Integer, String> files = new TreeMap<>();
        List<Checksum> checksums = new ArrayList<>();
        for (Map.Entry<String, String> property : properties.entrySet()) {
            String key = property.getKey();
            String value = property.getValue();
            if (key.equals("symbol")) {
                symbol = value.strip();
            } else if (key.equals("static_load")) {
                staticLoad = parseBoolean(key, value);
            } else if (key.equals("analytic")) {
                // StarRocks's definitions carry it, but the class shows whether it serves windows.
                parseBoolean(key, value);
            } else if (key.equals("md5")) {
                checksums.add(Checksum.parse(key, "MD5", value));
            } else if (key.equals("sha256")) {
                checksums.add(Checksum.parse(key, "SHA-256", value));
            } else {
                if (files.put(filePosition(key), value) != null) {
                    throw invalid("'object_file' is the old name of 'file', and both are set; keep only 'file'");
                }
                if (value.isBlank()) {
                    throw invalid("the property '" + key + "' is empty; give a jar's path, or leave the property out");
                }
            }
        }
        if (symbol.isEmpty()) {
            throw invalid("the property 'symbol' is missing; set it to the function's class, such as com.acme.Mask");
        }
        return new FunctionProperties(symbol, List.copyOf(files.values()), staticLoad, List.copyOf(checksums));
    }

    private static int filePosition(String key) {
        if (key.equals("file") || key.equals("object_file")) {
            return 0;
        }
        if (key.startsWith(NUMBERED_FILE)) {
            String number = key.substring(NUMBERED_FILE.length());
            if (number.matches("[1-9][0-9]{0,8}")) {
                return Integer.parseInt(number);
            }
        }
        throw invalid("unknown property '" + key + "'; the known ones are symbol, file (then file.1, file.2 and so on),"
                + " md5, sha256, static_load, analytic, type, always_nullable, volatility and expiration_time");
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
