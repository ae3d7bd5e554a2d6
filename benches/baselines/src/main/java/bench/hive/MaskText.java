package bench.hive;

import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters.Converter;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.Text;

/** An ordinary Hive function, which the benchmark runs unchanged on Sunda and on Spark. */
@Description(name = "mask_text", value = "_FUNC_(text) - Replaces all but the last four characters with stars")
public final class MaskText extends GenericUDF {
    private static final int KEPT_CHARACTERS = 4;

    private final Text result = new Text();
    private transient Converter toText;
    private byte[] stars = {};

    @Override
    public ObjectInspector initialize(ObjectInspector[] arguments) throws UDFArgumentException {
        checkArgsSize(arguments, 1, 1);
        checkArgPrimitive(arguments, 0);
        ObjectInspector text = PrimitiveObjectInspectorFactory.writableStringObjectInspector;
        toText = ObjectInspectorConverters.getConverter(arguments[0], text);
        return text;
    }

    @Override
    public Object evaluate(DeferredObject[] arguments) throws HiveException {
        Text text = (Text) toText.convert(arguments[0].get());
        if (text == null) {
            return null;
        }
        byte[] bytes = text.getBytes();
        int tail = text.getLength();
        for (int kept = 0; tail > 0 && kept < KEPT_CHARACTERS; ) {
            if (startsCharacter(bytes[--tail])) {
                kept++;
            }
        }
        int hidden = 0;
        for (int i = 0; i < tail; i++) {
            if (startsCharacter(bytes[i])) {
                hidden++;
            }
        }
        if (stars.length < hidden) {
            stars = new byte[2 * hidden];
            Arrays.fill(stars, (byte) '*');
        }
        result.set(stars, 0, hidden);
        result.append(bytes, tail, text.getLength() - tail);
        return result;
    }

    private static boolean startsCharacter(byte utf8) {
        return (utf8 & 0xC0) != 0x80;
    }

    @Override
    public String getDisplayString(String[] children) {
        return getStandardDisplayString("mask_text", children);
    }
}
