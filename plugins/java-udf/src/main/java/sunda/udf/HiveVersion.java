package sunda.udf;

import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** The two runtimes. Hive 3 replaced the date and time classes, so no one release runs every function. */
enum HiveVersion {
    TWO("2"),
    FOUR("4");

    static final String PROPERTY = "hive_version";

    /** The property's value, and the name of the runtime's folder. */
    final String number;

    HiveVersion(String number) {
        this.number = number;
    }

    static HiveVersion parse(String value) {
        for (HiveVersion version : values()) {
            if (version.number.equals(value.strip())) {
                return version;
            }
        }
        throw new PluginException(
                ErrorKind.INVALID_INPUT,
                "the property '" + PROPERTY + "' is '" + value + "'; set it to 2 for a jar built on Hive 2 or earlier,"
                        + " or to 4 for one built on Hive 3 or later");
    }
}
