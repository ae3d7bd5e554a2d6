package sunda.hive.read;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.WritableUtils;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** One scanner's work. The shape stays encoded, since it mostly serves to find a reader that is already prepared. */
record Split(ByteBuffer shape, List<String> partitionValues, FilePart part) {
    /** The start that all splits of a directory share. */
    static byte[] directory(Shape shape, List<String> partitionValues) {
        return Wire.write(out -> {
            Wire.writeBytes(out, shape.encode());
            WritableUtils.writeVInt(out, partitionValues.size());
            for (String value : partitionValues) {
                Wire.writeText(out, value);
            }
        });
    }

    static byte[] encode(byte[] directory, FilePart part) {
        return Wire.write(out -> {
            out.write(directory);
            Wire.writeText(out, part.path());
            WritableUtils.writeVLong(out, part.fileLength());
            WritableUtils.writeVLong(out, part.modificationTime());
            WritableUtils.writeVLong(out, part.start());
            WritableUtils.writeVLong(out, part.length());
        });
    }

    Shape decodedShape() {
        try {
            return Shape.decode(shape.array());
        } catch (IOException | RuntimeException e) {
            throw foreign(e);
        }
    }

    private static PluginException foreign(Exception cause) {
        return new PluginException(ErrorKind.INVALID_INPUT, "this is no split of the hive plugin", cause);
    }

    static Split decode(byte[] bytes) {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        try {
            ByteBuffer shape = ByteBuffer.wrap(Wire.readBytes(in));
            List<String> values = new ArrayList<>();
            for (int left = WritableUtils.readVInt(in); left > 0; left--) {
                values.add(Wire.readText(in));
            }
            return new Split(
                    shape,
                    values,
                    new FilePart(
                            Wire.readText(in),
                            WritableUtils.readVLong(in),
                            WritableUtils.readVLong(in),
                            WritableUtils.readVLong(in),
                            WritableUtils.readVLong(in)));
        } catch (IOException | RuntimeException e) {
            throw foreign(e);
        }
    }
}
