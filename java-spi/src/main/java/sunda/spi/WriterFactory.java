package sunda.spi;

/** Opens writers. */
public interface WriterFactory extends Factory {
    Writer open(WriteContext context) throws Exception;
}
