package sunda.udf;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.URL;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import sunda.jars.JarOrigin;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** A file of {@code USING FILE} as a jar of one entry, so that it is kept and served as jars are. */
record ResourceJar(JarOrigin file, String entry) implements JarOrigin {
    /** The entry has the file's base name. */
    static ResourceJar of(JarOrigin file) throws IOException {
        String path = URI.create(file.location().toString()).getPath();
        String entry = path.substring(path.lastIndexOf('/') + 1);
        if (entry.isEmpty()) {
            throw new PluginException(
                    ErrorKind.INVALID_INPUT, file.name() + " does not end in a file's name; give the file's full URL");
        }
        return new ResourceJar(file, entry);
    }

    @Override
    public String name() {
        return file.name();
    }

    @Override
    public URL location() throws IOException {
        return file.location();
    }

    @Override
    public void copyTo(OutputStream out) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(out))) {
            zip.setLevel(Deflater.NO_COMPRESSION);
            zip.putNextEntry(new ZipEntry(entry));
            file.copyTo(zip);
        }
    }
}
