package sunda.udf;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URL;

/** Where a jar's bytes come from. */
interface JarOrigin {
    /** For messages; it holds no secret. */
    String name();

    /** What the function sees as its code source; it holds no secret. */
    URL location() throws IOException;

    void copyTo(OutputStream out) throws IOException;
}
