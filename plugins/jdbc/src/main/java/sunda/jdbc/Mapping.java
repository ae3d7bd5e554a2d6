package sunda.jdbc;

import java.sql.SQLDataException;
import sunda.spi.Type;

/** The host's type for a database's type, and the way to read it. */
record Mapping(Type type, CellReader reader) {
    static Mapping unsupported(SourceType source) {
        return new Mapping(Type.unsupported(source.name()), (row, index, target) -> {
            throw new SQLDataException("type " + source.name() + " is not supported");
        });
    }

    boolean isSupported() {
        return type.kind() != Type.Kind.UNSUPPORTED;
    }
}
