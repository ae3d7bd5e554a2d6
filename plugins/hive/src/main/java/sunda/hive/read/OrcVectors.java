package sunda.hive.read;

import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.orc.TypeDescription;
import sunda.spi.ColumnWriter;
import sunda.spi.Type;

/** Makes the copiers of ORC's vectors. */
final class OrcVectors {
    interface Copier {
        void copy(ColumnVector from, int row, ColumnWriter to);

        default void copy(ColumnVector from, int start, int count, ColumnWriter to) {
            for (int row = start; row < start + count; row++) {
                copy(from, row, to);
            }
        }
    }

    static final Copier MISSING = (from, row, to) -> to.appendNull();

    /** Wraps a copier that sees only rows with a value. */
    private record Nullable(Copier present) implements Copier {
        @Override
        public void copy(ColumnVector from, int row, ColumnWriter to) {
            int index = from.isRepeating ? 0 : row;
            if (!from.noNulls && from.isNull[index]) {
                to.appendNull();
            } else {
                present.copy(from, index, to);
            }
        }
    }

    /** For BIGINT and DOUBLE, whose vectors are laid out as the host's. */
    private record Bulk(Copier single) implements Copier {
        @Override
        public void copy(ColumnVector from, int row, ColumnWriter to) {
            single.copy(from, row, to);
        }

        @Override
        public void copy(ColumnVector from, int start, int count, ColumnWriter to) {
            if (from.isRepeating) {
                single.copy(from, start, count, to);
                return;
            }
            int first = to.size();
            if (from instanceof LongColumnVector longs) {
                to.appendLongs(longs.vector, start, count);
            } else {
                to.appendDoubles(((DoubleColumnVector) from).vector, start, count);
            }
            for (int i = 0; !from.noNulls && i < count; i++) {
                if (from.isNull[start + i]) {
                    to.setNull(first + i);
                }
            }
        }
    }

    private final String positional;
    private final ZoneId zone;

    /** @param positional as {@link Names#inOrc} takes it */
    OrcVectors(String positional, ZoneId zone) {
        this.positional = positional;
        this.zone = zone;
    }

    int[] match(List<String> wanted, TypeDescription struct) {
        return Names.inOrc(wanted, struct.getFieldNames(), positional);
    }

    Copier of(TypeDescription stored, Target target) {
        if (stored.getCategory().isPrimitive()) {
            return primitive(stored, target);
        } else if (stored.getCategory() == TypeDescription.Category.LIST && target.is(Type.Kind.LIST)) {
            Copier element = of(stored.getChildren().get(0), target.child(0));
            return new Nullable((from, row, to) -> {
                ListColumnVector list = (ListColumnVector) from;
                element.copy(list.child, (int) list.offsets[row], (int) list.lengths[row], to.child(0));
                to.endValue();
            });
        } else if (stored.getCategory() == TypeDescription.Category.MAP && target.is(Type.Kind.MAP)) {
            Copier keys = of(stored.getChildren().get(0), target.child(0));
            Copier values = of(stored.getChildren().get(1), target.child(1));
            return new Nullable((from, row, to) -> {
                MapColumnVector map = (MapColumnVector) from;
                keys.copy(map.keys, (int) map.offsets[row], (int) map.lengths[row], to.child(0));
                values.copy(map.values, (int) map.offsets[row], (int) map.lengths[row], to.child(1));
                to.endValue();
            });
        } else if (stored.getCategory() == TypeDescription.Category.STRUCT && target.is(Type.Kind.STRUCT)) {
            int[] found = match(target.memberNames(), stored);
            Copier[] members = new Copier[found.length];
            Arrays.setAll(
                    members,
                    i -> found[i] < 0 ? MISSING : of(stored.getChildren().get(found[i]), target.child(i)));
            return new Nullable((from, row, to) -> {
                for (int i = 0; i < found.length; i++) {
                    members[i].copy(
                            found[i] < 0 ? null : ((StructColumnVector) from).fields[found[i]], row, to.child(i));
                }
                to.endValue();
            });
        }
        throw target.mismatch(stored);
    }

    private Copier primitive(TypeDescription stored, Target target) {
        Type type = OrcValues.type(stored);
        boolean bytes = type.equals(Type.STRING) || type.equals(Type.BINARY);
        if (bytes && target.takesBytes() && stored.getCategory() != TypeDescription.Category.CHAR) {
            return new Nullable((from, row, to) -> {
                BytesColumnVector text = (BytesColumnVector) from;
                target.appendBytes(to, OrcValues.bytes(text, row), text.start[row], text.length[row]);
            });
        }
        if (type.equals(target.type())
                && (type.equals(Type.INT32) || type.equals(Type.INT64) || type.equals(Type.DATE))) {
            Copier single = new Nullable((from, row, to) -> to.appendLong(((LongColumnVector) from).vector[row]));
            return type.equals(Type.INT64) ? new Bulk(single) : single;
        }
        UnaryOperator<Object> cast = Casts.between(type, target, zone);
        Copier single = new Nullable((from, row, to) -> to.appendObject(cast.apply(OrcValues.get(stored, from, row))));
        return type.equals(Type.FLOAT64) && target.is(Type.Kind.FLOAT64) ? new Bulk(single) : single;
    }
}
