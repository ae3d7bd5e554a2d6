package sunda.jars;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URL;

/** Where a jar's bytes come from. */
public interface JarOrigin {
    /** For messages; it holds no secret. */
    String name();

    /** What its classes see as their code source; it holds no secret. */
    URL location() throws IOException;

    void copyTo(OutputStream out) throws IOException;
}
