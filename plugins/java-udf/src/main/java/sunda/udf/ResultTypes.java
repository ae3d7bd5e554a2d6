package sunda.udf;

import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import sunda.spi.ErrorKind;
import sunda.spi.Field;
import sunda.spi.PluginException;
import sunda.spi.Type;

/** Which SQL types a Java result can have. */
final class ResultTypes {
    private ResultTypes() {}

    /** Whether the pairing makes sense. Single values may still not fit, as a decimal that is too large. */
    static boolean fits(JavaType java, Type type) {
        JavaForm form = java.form();
        if (form == null) {
            return false;
        }
        int bits = SqlTypes.integerBits(type);
        return switch (form) {
            case BYTE, SHORT, INT, LONG ->
                bits >= form.exactBits()
                        || JavaForm.of(SqlTypes.preferredClass(type)) == form
                        || SqlTypes.isDecimal(type)
                        || type.kind() == Type.Kind.FLOAT64 && form != JavaForm.LONG;
            case FLOAT -> type.kind() == Type.Kind.FLOAT32 || type.kind() == Type.Kind.FLOAT64;
            case BIG_INTEGER -> SqlTypes.isDecimal(type) || type.kind() == Type.Kind.UINT64;
            case BIG_DECIMAL -> SqlTypes.isDecimal(type);
            case COLLECTION, MAP, RECORD -> childrenFit(NestedTypes.childrenFor(type, java), type);
            case OPEN -> java.raw().isAssignableFrom(SqlTypes.preferredClass(type));
            default -> type.kind() == form.type().kind();
        };
    }

    private static boolean childrenFit(List<JavaType> children, Type type) {
        for (int i = 0; children != null && i < children.size(); i++) {
            if (!fits(children.get(i), type.children().get(i).type())) {
                return false;
            }
        }
        return children != null;
    }

    /** The type of a method's result when none is declared. */
    static Type inferred(Signature method) {
        Type type = infer(method.result());
        if (type == null) {
            throw new PluginException(
                    ErrorKind.INVALID_INPUT,
                    "the SQL type of the result of " + method + " cannot be inferred; declare it with RETURNS, or"
                            + " return a class that has a SQL type");
        }
        return type;
    }

    /** Null when the Java type does not say enough, as {@code Object} or a record that contains itself. */
    static Type infer(JavaType java) {
        return infer(java, 0);
    }

    private static Type infer(JavaType java, int depth) {
        JavaForm form = java.form();
        if (form == null || form == JavaForm.OPEN || depth > Type.MAX_DEPTH) {
            return null;
        } else if (form.type() != null) {
            return form.type();
        }
        RecordComponent[] components = java.raw().getRecordComponents();
        List<Field> fields = new ArrayList<>();
        for (JavaType child : java.children()) {
            Type type = infer(child, depth + 1);
            if (type == null) {
                return null;
            }
            fields.add(new Field(components == null ? "" : components[fields.size()].getName(), type));
        }
        Type.Kind kind =
                form == JavaForm.RECORD ? Type.Kind.STRUCT : form == JavaForm.MAP ? Type.Kind.MAP : Type.Kind.LIST;
        return NestedTypes.build(kind, fields);
    }
}
