package sunda.udf.hive;

import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.lazy.ByteArrayRef;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinaryFactory;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinaryStruct;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinaryUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Values as LazyBinary, the form in which Hive itself shuffles them. Each is a struct's only member, so it may be null. */
final class StateCodec {
    private StateCodec() {}

    static final class Encoder {
        private final List<ObjectInspector> inspector;
        private final Object[] member = new Object[1];
        private final ByteStream.Output output = new ByteStream.Output();

        Encoder(ObjectInspector inspector) {
            this.inspector = List.of(inspector);
        }

        /** Never empty. */
        byte[] encode(Object value) throws SerDeException {
            output.reset();
            member[0] = value;
            LazyBinarySerDe.serializeStruct(output, member, inspector);
            return Arrays.copyOf(output.getData(), output.getLength());
        }
    }

    static final class Decoder {
        private final StructObjectInspector struct;

        /** For what an encoder of this inspector wrote. */
        Decoder(ObjectInspector encoded) {
            TypeInfo type = TypeInfoFactory.getStructTypeInfo(
                    List.of("state"), List.of(TypeInfoUtils.getTypeInfoFromObjectInspector(encoded)));
            struct = (StructObjectInspector) LazyBinaryUtils.getLazyBinaryObjectInspectorFromTypeInfo(type);
        }

        ObjectInspector inspector() {
            return struct.getAllStructFieldRefs().get(0).getFieldObjectInspector();
        }

        /** Takes the array over, and shares nothing with other values, since {@code merge} may keep what it is given. */
        Object decode(byte[] bytes) {
            ByteArrayRef data = new ByteArrayRef();
            data.setData(bytes);
            LazyBinaryStruct value = (LazyBinaryStruct) LazyBinaryFactory.createLazyBinaryObject(struct);
            value.init(data, 0, bytes.length);
            return value.getField(0);
        }
    }
}
