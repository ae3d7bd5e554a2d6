package sunda.jdbc;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/**
 * A query and the columns of its result, as bytes that any process can read. It says nothing of the connection.
 *
 * @param columns none when only the rows are counted
 */
record Split(RemoteQuery query, List<Column> columns) {
    private static final int FORMAT = 0x4A444201;

    /** A class of parameter, and how to get one back from its text. The position in {@link #CODECS} is its tag. */
    private record Codec(Class<?> type, Function<String, Object> parse) {}

    private static final List<Codec> CODECS = List.of(
            new Codec(Boolean.class, Boolean::valueOf),
            new Codec(Long.class, Long::valueOf),
            new Codec(Float.class, Float::valueOf),
            new Codec(Double.class, Double::valueOf),
            new Codec(BigDecimal.class, BigDecimal::new),
            new Codec(String.class, text -> text),
            new Codec(LocalDate.class, LocalDate::parse),
            new Codec(LocalTime.class, LocalTime::parse),
            new Codec(LocalDateTime.class, LocalDateTime::parse),
            new Codec(Instant.class, Instant::parse));

    byte[] encode() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(FORMAT);
        writeText(out, query.sql());
        out.writeInt(query.maxRows());
        out.writeInt(query.parameters().size());
        for (Object parameter : query.parameters()) {
            out.writeByte(tag(parameter));
            writeText(out, parameter.toString());
        }
        out.writeInt(columns.size());
        for (Column column : columns) {
            writeText(out, column.name());
            out.writeInt(column.type().jdbcType());
            writeText(out, column.type().name());
            out.writeInt(column.type().precision());
            out.writeInt(column.type().scale());
            out.writeBoolean(column.type().signed());
        }
        return bytes.toByteArray();
    }

    private static int tag(Object parameter) {
        for (int tag = 0; tag < CODECS.size(); tag++) {
            if (CODECS.get(tag).type().isInstance(parameter)) {
                return tag;
            }
        }
        throw new IllegalArgumentException(
                "a split cannot hold a " + parameter.getClass().getTypeName());
    }

    static Split decode(byte[] bytes) {
        try {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
            if (in.readInt() != FORMAT) {
                throw new IOException("the format is unknown");
            }
            String sql = readText(in);
            int maxRows = in.readInt();
            List<Object> parameters = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                parameters.add(CODECS.get(in.readByte()).parse().apply(readText(in)));
            }
            List<Column> columns = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                columns.add(new Column(
                        readText(in),
                        new SourceType(in.readInt(), readText(in), in.readInt(), in.readInt(), in.readBoolean())));
            }
            return new Split(new RemoteQuery(sql, parameters, maxRows), columns);
        } catch (IOException | RuntimeException e) {
            throw new PluginException(
                    ErrorKind.INVALID_INPUT,
                    "the split is damaged, or comes from another version of the jdbc plugin; plan the scan again",
                    e);
        }
    }

    private static void writeText(DataOutputStream out, String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static String readText(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > in.available()) {
            throw new IOException("it ends early");
        }
        return new String(in.readNBytes(length), StandardCharsets.UTF_8);
    }
}
