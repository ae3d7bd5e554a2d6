package sunda.iceberg;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import sunda.spi.ColumnWriter;

/** Walks the pages of one flat column chunk, and decodes their levels and values with Parquet's own decoders. */
final class ParquetPages {
    private final ColumnDescriptor column;
    private final PageReader pages;
    private final Dictionary dictionary;
    /** The dictionary's strings, each copied out once. */
    private byte[][] entries;

    private int leftInPage;
    private ValuesReader levelsV1;
    private RunLengthBitPackingHybridDecoder levelsV2;
    /** The values of a PLAIN page, which need no decoder; otherwise null. */
    private ByteBuffer plain;

    private ValuesReader values;
    private boolean usesDictionary;

    ParquetPages(ColumnDescriptor column, PageReader pages) throws IOException {
        this.column = column;
        this.pages = pages;
        DictionaryPage page = pages.readDictionaryPage();
        dictionary = page == null ? null : page.getEncoding().initDictionary(column, page);
    }

    /** Moves on by at most {@code most} rows, all of one page. Their levels and values must then be read. */
    int advance(int most) throws IOException {
        while (leftInPage == 0) {
            openPage(pages.readPage());
        }
        int count = Math.min(most, leftInPage);
        leftInPage -= count;
        return count;
    }

    private void openPage(DataPage page) throws IOException {
        if (page == null) {
            throw new EOFException("column " + column.getPath()[0] + " has fewer values than its row group has rows");
        }
        leftInPage = page.getValueCount();
        if (page instanceof DataPageV1 v1) {
            // A flat column has no repetition levels.
            ByteBufferInputStream in = v1.getBytes().toInputStream();
            levelsV2 = null;
            if (column.getMaxDefinitionLevel() > 0) {
                levelsV1 = v1.getDlEncoding().getValuesReader(column, ValuesType.DEFINITION_LEVEL);
                levelsV1.initFromPage(leftInPage, in);
            }
            openValues(v1.getValueEncoding(), in);
        } else {
            DataPageV2 v2 = (DataPageV2) page;
            levelsV2 = new RunLengthBitPackingHybridDecoder(
                    1, v2.getDefinitionLevels().toInputStream());
            openValues(v2.getDataEncoding(), v2.getData().toInputStream());
        }
    }

    private void openValues(Encoding encoding, ByteBufferInputStream in) throws IOException {
        usesDictionary = encoding.usesDictionary();
        plain = null;
        if (encoding == Encoding.PLAIN
                && column.getPrimitiveType().getPrimitiveTypeName() != PrimitiveTypeName.BOOLEAN) {
            plain = in.slice(in.available()).order(ByteOrder.LITTLE_ENDIAN);
            return;
        }
        values = usesDictionary
                ? encoding.getDictionaryBasedValuesReader(column, ValuesType.VALUES, dictionary)
                : encoding.getValuesReader(column, ValuesType.VALUES);
        values.initFromPage(leftInPage, in);
    }

    /** Reads the next row's level. Only a row that is not null has a value. */
    boolean nextIsNull() throws IOException {
        return column.getMaxDefinitionLevel() > 0
                && (levelsV2 == null ? levelsV1.readInteger() : levelsV2.readInt()) == 0;
    }

    boolean nextBoolean() {
        return values.readBoolean();
    }

    int nextInt() {
        return plain == null ? values.readInteger() : plain.getInt();
    }

    long nextLong() {
        return plain == null ? values.readLong() : plain.getLong();
    }

    float nextFloat() {
        return plain == null ? values.readFloat() : plain.getFloat();
    }

    double nextDouble() {
        return plain == null ? values.readDouble() : plain.getDouble();
    }

    /** The array must not be changed. */
    byte[] nextBytes() {
        if (plain != null) {
            byte[] bytes = new byte[nextPlainLength()];
            plain.get(bytes);
            return bytes;
        }
        if (!usesDictionary) {
            return values.readBytes().getBytes();
        }
        if (entries == null) {
            entries = new byte[dictionary.getMaxId() + 1][];
        }
        int id = values.readValueDictionaryId();
        if (entries[id] == null) {
            entries[id] = dictionary.decodeToBinary(id).getBytes();
        }
        return entries[id];
    }

    void copyBytes(ColumnWriter target) {
        if (plain != null && plain.hasArray()) {
            int length = nextPlainLength();
            target.appendBytes(plain.array(), plain.arrayOffset() + plain.position(), length);
            plain.position(plain.position() + length);
        } else {
            byte[] bytes = nextBytes();
            target.appendBytes(bytes, 0, bytes.length);
        }
    }

    private int nextPlainLength() {
        PrimitiveType type = column.getPrimitiveType();
        int length = type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY ? plain.getInt() : type.getTypeLength();
        return Objects.checkIndex(length, plain.remaining() + 1);
    }
}
