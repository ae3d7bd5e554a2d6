package sunda.udf;

import java.net.InetAddress;
import java.util.Date;

/** Converts between the preferred class of a {@link JavaForm} and another of its classes, exactly or not at all. */
interface Adapter {
    Object fromPreferred(Object value);

    Object toPreferred(Object value);

    /** For a class that has a form; null when it needs no adapter. One thread at a time may use the result. */
    static Adapter of(Class<?> raw) {
        if (raw.getName().startsWith("org.joda.time.")) {
            return new JodaAdapter(raw);
        } else if (raw.getName().startsWith("org.apache.hadoop.")) {
            return new WritableAdapter(raw);
        } else if (raw == Date.class) {
            return new UtilDateAdapter();
        } else if (raw == InetAddress.class) {
            return new InetAddressAdapter();
        }
        return raw == Byte[].class ? new BoxedBytesAdapter() : null;
    }
}
