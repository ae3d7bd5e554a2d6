package sunda.iceberg;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.Decoder;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.data.Record;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import sunda.spi.Cancellation;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/**
 * Iceberg's readers of ORC and Avro turn bytes that are not UTF-8 into U+FFFD. The first such character has the split's
 * own bytes read, since it may also have been stored. One thread at a time may use this.
 */
final class TextCheck {
    private final FileRead read;
    private boolean passed;

    TextCheck(FileRead read) {
        this.read = read;
    }

    Record checked(Record record) {
        if (passed || !hasReplacement(record)) {
            return record;
        }
        try {
            if (read.format() == FileFormat.ORC) {
                checkOrc();
            } else {
                checkAvro();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        passed = true;
        return record;
    }

    private static boolean hasReplacement(Object value) {
        if (value instanceof String text) {
            return text.indexOf('\uFFFD') >= 0;
        } else if (value instanceof Record record) {
            for (int i = 0; i < record.size(); i++) {
                if (hasReplacement(record.get(i))) {
                    return true;
                }
            }
        } else if (value instanceof Map<?, ?> map) {
            return hasReplacement(map.keySet()) || hasReplacement(map.values());
        } else if (value instanceof Collection<?> elements) {
            return elements.stream().anyMatch(TextCheck::hasReplacement);
        }
        return false;
    }

    private void checkAvro() throws IOException {
        // Avro's fast reader would not call the method below.
        GenericData plain = new GenericData().setFastReaderEnabled(false);
        GenericDatumReader<Object> checking = new GenericDatumReader<>(null, null, plain) {
            @Override
            protected Object readString(Object old, Schema expected, Decoder in) throws IOException {
                Utf8 text = in.readString(null);
                require(text.getBytes(), 0, text.getByteLength());
                return text;
            }
        };
        try (SeekableInput bytes = read.file().newStream();
                DataFileReader<Object> records = new DataFileReader<>(bytes, checking)) {
            records.sync(read.start());
            while (records.hasNext() && !records.pastSync(read.start() + read.length())) {
                records.next();
                Cancellation.check();
            }
        }
    }

    private void checkOrc() throws IOException {
        try (Reader reader = read.file().openOrc();
                RecordReader rows = reader.rows(reader.options().range(read.start(), read.length()))) {
            VectorizedRowBatch batch = reader.getSchema().createRowBatch();
            while (rows.nextBatch(batch)) {
                Cancellation.check();
                checkChildren(reader.getSchema(), batch.size, batch.cols);
            }
        }
    }

    private void checkChildren(TypeDescription parent, int count, ColumnVector... children) {
        for (int i = 0; i < children.length; i++) {
            TypeDescription type = parent.getChildren().get(i);
            if (children[i] instanceof StructColumnVector struct) {
                checkChildren(type, count, struct.fields);
            } else if (children[i] instanceof ListColumnVector list) {
                checkChildren(type, list.childCount, list.child);
            } else if (children[i] instanceof MapColumnVector map) {
                checkChildren(type, map.childCount, map.keys, map.values);
            } else if (children[i] instanceof BytesColumnVector texts
                    && type.getCategory() != TypeDescription.Category.BINARY) {
                for (int row = 0; row < (texts.isRepeating ? Math.min(1, count) : count); row++) {
                    if ((texts.noNulls || !texts.isNull[row]) && texts.length[row] > 0) {
                        require(texts.vector[row], texts.start[row], texts.length[row]);
                    }
                }
            }
        }
    }

    private void require(byte[] bytes, int start, int length) {
        try {
            StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, start, length));
        } catch (CharacterCodingException e) {
            throw new PluginException(
                    ErrorKind.INVALID_VALUE,
                    read.file().location() + " has text that is not UTF-8; write the file again");
        }
    }
}
