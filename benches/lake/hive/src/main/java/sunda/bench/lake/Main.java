package sunda.bench.lake;

import java.net.URI;
import java.nio.file.Path;

/** Writes the partitioned table that Hive's planning is measured on. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws Exception {
        if (arguments.length != 8 || !arguments[0].equals("write")) {
            System.err.println("usage: write METASTORE_URI DATABASE TABLE FOLDER PARTITIONS FILES ROWS");
            System.exit(2);
        }
        TableFiles files = new TableFiles(
                Path.of(arguments[4]).toAbsolutePath().normalize(),
                count("PARTITIONS", arguments[5]),
                count("FILES", arguments[6]),
                count("ROWS", arguments[7]));
        files.write();
        Registration.replace(URI.create(arguments[1]), arguments[2], arguments[3], files);
    }

    private static int count(String name, String text) {
        if (!text.matches("\\d{1,9}")) {
            System.err.println(name + " must be a whole number, not '" + text + "'");
            System.exit(2);
        }
        return Integer.parseInt(text);
    }
}
