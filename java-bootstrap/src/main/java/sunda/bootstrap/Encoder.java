package sunda.bootstrap;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import sunda.spi.Field;
import sunda.spi.Type;

/** Writes a reply, in the encoding that {@link Decoder} reads. Its first byte says whether it is a failure. */
final class Encoder {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    private Encoder() {}

    static Encoder success() {
        return new Encoder().flag(false);
    }

    static Encoder failure() {
        return new Encoder().flag(true);
    }

    Encoder flag(boolean value) {
        out.write(value ? 1 : 0);
        return this;
    }

    Encoder count(int value) {
        for (int shift = 0; shift < 32; shift += 8) {
            out.write(value >>> shift);
        }
        return this;
    }

    Encoder number(long value) {
        return count((int) value).count((int) (value >>> 32));
    }

    Encoder optionalNumber(OptionalLong value) {
        flag(value.isPresent());
        return value.isPresent() ? number(value.getAsLong()) : this;
    }

    Encoder bytes(byte[] value) {
        count(value.length);
        out.writeBytes(value);
        return this;
    }

    Encoder text(String value) {
        return bytes(value.getBytes(StandardCharsets.UTF_8));
    }

    Encoder texts(List<String> values) {
        count(values.size());
        for (String value : values) {
            text(value);
        }
        return this;
    }

    Encoder statistics(Map<String, Long> totals) {
        // A copy, since the plugin's own threads may still add to it.
        Map<String, Long> settled = new TreeMap<>(totals);
        count(settled.size());
        settled.forEach((name, total) -> text(name).number(total));
        return this;
    }

    Encoder properties(Map<String, String> properties) {
        count(properties.size());
        for (Map.Entry<String, String> entry : properties.entrySet()) {
            text(entry.getKey()).text(entry.getValue());
        }
        return this;
    }

    Encoder fields(List<Field> fields) {
        count(fields.size());
        for (Field field : fields) {
            text(field.name()).type(field.type()).flag(field.nullable());
        }
        return this;
    }

    Encoder types(List<Type> types) {
        count(types.size());
        for (Type type : types) {
            type(type);
        }
        return this;
    }

    Encoder type(Type type) {
        count(type.kind().ordinal());
        List<Field> children = type.children();
        return switch (type.kind()) {
            case DECIMAL128, DECIMAL256 -> count(type.precision()).count(type.scale());
            case TIME, TIMESTAMP -> count(type.unit().ordinal());
            case TIMESTAMP_TZ -> count(type.unit().ordinal()).text(type.zone());
            case LIST -> type(children.get(0).type());
            case MAP -> type(children.get(0).type()).type(children.get(1).type());
            case STRUCT -> fields(children);
            case UNSUPPORTED -> text(type.toString());
            default -> this;
        };
    }

    byte[] toBytes() {
        return out.toByteArray();
    }
}
