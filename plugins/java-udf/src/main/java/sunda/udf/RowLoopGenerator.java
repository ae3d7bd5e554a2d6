package sunda.udf;

import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import sunda.spi.ColumnWriter;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/**
 * Generates a function's subclass of {@link RowLoop}.
 *
 * <p>The JIT removes a box only when nothing merges it with null between its making and its use. So rows without nulls
 * have call sites of their own, apart from those of other rows.
 */
final class RowLoopGenerator {
    private static final String NAME = "sunda/udf/generated/Loop";
    private static final String BASE = Type.getInternalName(RowLoop.class);
    private static final String RESULT = Type.getInternalName(ColumnWriter.class);

    // Every generated method has the parameters of runMixed, or the first of them.
    private static final int ROW = 1;
    private static final int END = 2;
    private static final int COMPLETE = 3;
    private static final int FIRST_FREE_LOCAL = 5;

    private final ClassWriter output = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    private final Class<?> owner;
    private final Overload overload;
    /** What the JVM returns, which is wider than the signature's result when that is inherited and generic. */
    private final Class<?> returned;
    /** Null unless the result's column holds exactly the returned primitive. */
    private final Primitive rawResult;

    RowLoopGenerator(Class<?> owner, Overload overload, sunda.spi.Type resultType) {
        this.owner = owner;
        this.overload = overload;
        returned = overload.signature().method().getReturnType();
        JavaType result = overload.signature().result();
        Primitive primitive = Primitive.of(result.raw());
        rawResult = primitive != null && resultType.equals(result.form().type()) ? primitive : null;
    }

    GeneratedClass generate() {
        output.visit(Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_SUPER, NAME, null, BASE, null);
        emitConstructor();
        emitWritesRaw();
        new Body("runPlain", "(II)V", false).emitLoop(false);
        new Body("runComplete", "(II)V", true).emitLoop(false);
        new Body("runMixed", "(IIJ)V", true).emitLoop(true);
        int count = overload.fits().size();
        String key = "scalar " + overload.signature().descriptor() + count + overload.spread() + rawResult;
        try {
            return new GeneratedClass(key, output.toByteArray());
        } catch (MethodTooLargeException e) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED, "a call with " + count + " arguments is too long; pass them as an ARRAY");
        }
    }

    private void emitConstructor() {
        MethodVisitor code = output.visitMethod(Opcodes.ACC_PUBLIC, "<init>", "()V", null, null);
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitMethodInsn(Opcodes.INVOKESPECIAL, BASE, "<init>", "()V", false);
        finish(code, Opcodes.RETURN);
    }

    private void emitWritesRaw() {
        MethodVisitor code = output.visitMethod(Opcodes.ACC_PROTECTED, "writesRaw", "()Z", null, null);
        code.visitInsn(rawResult == null ? Opcodes.ICONST_0 : Opcodes.ICONST_1);
        finish(code, Opcodes.IRETURN);
    }

    private static void finish(MethodVisitor code, int returnOpcode) {
        code.visitInsn(returnOpcode);
        code.visitMaxs(0, 0);
        code.visitEnd();
    }

    /** One generated method that evaluates rows. */
    private final class Body {
        private final MethodVisitor code;
        private final CallEmitter call;
        /** The address of row 0's result; for booleans, which have none, that of their bitmap. */
        private final int addressLocal;

        private final int startLocal;
        private final int valueLocal;

        Body(String name, String descriptor, boolean constants) {
            code = output.visitMethod(Opcodes.ACC_PROTECTED, name, descriptor, null, null);
            call = new CallEmitter(code, owner, overload, constants, ROW, FIRST_FREE_LOCAL);
            addressLocal = call.nextLocal();
            startLocal = addressLocal + 2;
            valueLocal = startLocal + 1;
            pushField("function", Object.class);
            pushField("arguments", ArgumentColumns.class);
            call.prologue();
            pushField("resultAddress", long.class);
            if (rawResult != null && rawResult != Primitive.BOOLEAN) {
                pushField("resultStart", int.class);
                rawResult.locate(code);
            }
            code.visitVarInsn(Opcodes.LSTORE, addressLocal);
            pushField("resultStart", int.class);
            code.visitVarInsn(Opcodes.ISTORE, startLocal);
        }

        void emitLoop(boolean mixed) {
            Label test = new Label();
            Label next = new Label();
            Label done = new Label();
            code.visitLabel(test);
            code.visitVarInsn(Opcodes.ILOAD, ROW);
            code.visitVarInsn(Opcodes.ILOAD, END);
            code.visitJumpInsn(Opcodes.IF_ICMPGE, done);
            if (mixed) {
                emitRowWithNulls(next);
            }
            call.callComplete();
            storeResult(next);
            code.visitLabel(next);
            code.visitIincInsn(ROW, 1);
            code.visitJumpInsn(Opcodes.GOTO, test);
            code.visitLabel(done);
            finish(code, Opcodes.RETURN);
        }

        private void emitRowWithNulls(Label next) {
            Label complete = new Label();
            Label uncallable = new Label();
            code.visitVarInsn(Opcodes.LLOAD, COMPLETE);
            // A shift uses the low six bits of its count, which are the row's place in its word.
            code.visitVarInsn(Opcodes.ILOAD, ROW);
            code.visitInsn(Opcodes.LUSHR);
            code.visitInsn(Opcodes.L2I);
            code.visitInsn(Opcodes.ICONST_1);
            code.visitInsn(Opcodes.IAND);
            code.visitJumpInsn(Opcodes.IFNE, complete);
            call.callWithNulls(uncallable);
            storeResult(next);
            code.visitJumpInsn(Opcodes.GOTO, next);
            code.visitLabel(uncallable);
            storeNull();
            code.visitJumpInsn(Opcodes.GOTO, next);
            code.visitLabel(complete);
        }

        /** Stack: what the function returned to nothing. Ends by jumping to {@code stored} or falling through. */
        private void storeResult(Label stored) {
            if (!returned.isPrimitive()) {
                Label present = new Label();
                code.visitInsn(Opcodes.DUP);
                code.visitJumpInsn(Opcodes.IFNONNULL, present);
                code.visitInsn(Opcodes.POP);
                storeNull();
                code.visitJumpInsn(Opcodes.GOTO, stored);
                code.visitLabel(present);
            }
            if (rawResult == null) {
                appendThroughWriter();
                return;
            }
            if (!returned.isPrimitive()) {
                rawResult.unbox(code);
            }
            code.visitVarInsn(rawResult.type().getOpcode(Opcodes.ISTORE), valueLocal);
            locateSlot();
            code.visitVarInsn(rawResult.type().getOpcode(Opcodes.ILOAD), valueLocal);
            rawResult.store(code);
        }

        private void appendThroughWriter() {
            if (returned.isPrimitive()) {
                Primitive.of(returned).box(code);
            }
            code.visitVarInsn(Opcodes.ASTORE, valueLocal);
            pushField("writer", ValueWriter.class);
            pushField("result", ColumnWriter.class);
            code.visitVarInsn(Opcodes.ALOAD, valueLocal);
            code.visitMethodInsn(
                    Opcodes.INVOKEVIRTUAL,
                    Type.getInternalName(ValueWriter.class),
                    "write",
                    "(L" + RESULT + ";Ljava/lang/Object;)V",
                    false);
        }

        private void storeNull() {
            pushField("result", ColumnWriter.class);
            if (rawResult == null) {
                code.visitMethodInsn(Opcodes.INVOKEINTERFACE, RESULT, "appendNull", "()V", true);
                return;
            }
            pushSlot();
            code.visitMethodInsn(Opcodes.INVOKEINTERFACE, RESULT, "setNull", "(I)V", true);
            // The host's buffer is not initialised, so a null row's slot is written too.
            locateSlot();
            rawResult.pushZero(code);
            rawResult.store(code);
        }

        private void locateSlot() {
            code.visitVarInsn(Opcodes.LLOAD, addressLocal);
            if (rawResult == Primitive.BOOLEAN) {
                pushSlot();
            } else {
                code.visitVarInsn(Opcodes.ILOAD, ROW);
            }
            rawResult.locate(code);
        }

        private void pushSlot() {
            code.visitVarInsn(Opcodes.ILOAD, startLocal);
            code.visitVarInsn(Opcodes.ILOAD, ROW);
            code.visitInsn(Opcodes.IADD);
        }

        private void pushField(String name, Class<?> type) {
            code.visitVarInsn(Opcodes.ALOAD, 0);
            code.visitFieldInsn(Opcodes.GETFIELD, BASE, name, Type.getDescriptor(type));
        }
    }
}
