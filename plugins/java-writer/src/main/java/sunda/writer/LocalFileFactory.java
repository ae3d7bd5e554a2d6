package sunda.writer;

import sunda.spi.WriteContext;
import sunda.spi.Writer;
import sunda.spi.WriterFactory;

/** {@code java-writer:local-file}: delimited text in UTF-8. */
final class LocalFileFactory implements WriterFactory {
    @Override
    public String name() {
        return "local-file";
    }

    @Override
    public Writer open(WriteContext context) {
        Settings settings = Settings.of(context.properties());
        if (context.columns().isEmpty()) {
            throw Errors.invalid("there is no column to write; select at least one");
        }
        return new DelimitedWriter(settings, context.columns());
    }
}
