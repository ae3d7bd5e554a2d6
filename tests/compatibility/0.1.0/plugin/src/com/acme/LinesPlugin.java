package com.acme;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import sunda.spi.BatchWriter;
import sunda.spi.ErrorKind;
import sunda.spi.Field;
import sunda.spi.Plugin;
import sunda.spi.PluginException;
import sunda.spi.ScanContext;
import sunda.spi.Scanner;
import sunda.spi.ScannerFactory;
import sunda.spi.Type;

/** Reads a text file as a table of numbered lines. */
public final class LinesPlugin implements Plugin {
    @Override
    public List<ScannerFactory> scanners() {
        return List.of(new Factory());
    }

    private static final class Factory implements ScannerFactory {
        @Override
        public String name() {
            return "reader";
        }

        @Override
        public Scanner open(ScanContext context) throws IOException {
            String location = context.properties().get("location");
            if (location == null) {
                throw new PluginException(ErrorKind.INVALID_INPUT, "no file is named; add LOCATION 'path'");
            }
            return new Lines(Files.newBufferedReader(Path.of(location)));
        }
    }

    private static final class Lines implements Scanner {
        private final BufferedReader file;
        private long number;

        Lines(BufferedReader file) {
            this.file = file;
        }

        @Override
        public List<Field> columns() {
            return List.of(new Field("number", Type.INT64), new Field("line", Type.STRING));
        }

        @Override
        public boolean next(BatchWriter batch) throws IOException {
            while (!batch.isFull()) {
                String line = file.readLine();
                if (line == null) {
                    return false;
                }
                batch.column(0).appendLong(++number);
                batch.column(1).appendString(line);
                batch.endRow();
            }
            return true;
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
