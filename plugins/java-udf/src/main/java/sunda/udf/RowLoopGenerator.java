package sunda.udf;

import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import sunda.spi.ColumnWriter;

/**
 * Generates a function's subclass of {@link RowLoop}.
 *
 * <p>The JIT removes a box only when nothing merges it with null between its making and its use. So rows without nulls
 * have call sites of their own, apart from those of other rows.
 */
final class RowLoopGenerator extends LoopGenerator {
    private static final String NAME = "sunda/udf/generated/Loop";
    private static final String RESULT = Type.getInternalName(ColumnWriter.class);

    // Every generated method has the parameters of runMixed, or the first of them.
    private static final int COMPLETE = 3;
    private static final int FIRST_FREE_LOCAL = 5;

    /** What the JVM returns, which is wider than the signature's result when that is inherited and generic. */
    private final Class<?> returned;
    /** Null unless the result's column holds exactly the returned primitive. */
    private final Primitive rawResult;
    /** The address of row 0's result; for booleans, which have none, that of their bitmap. */
    private int addressLocal;

    private int startLocal;
    private int valueLocal;

    RowLoopGenerator(Class<?> owner, Overload overload, sunda.spi.Type resultType) {
        super(NAME, RowLoop.class, owner, overload);
        returned = overload.signature().method().getReturnType();
        JavaType result = overload.signature().result();
        Primitive primitive = Primitive.of(result.raw());
        rawResult = primitive != null && resultType.equals(result.form().type()) ? primitive : null;
    }

    GeneratedClass generate() {
        begin("writesRaw", "()Z");
        code.visitInsn(rawResult == null ? Opcodes.ICONST_0 : Opcodes.ICONST_1);
        finish(Opcodes.IRETURN);
        emitLoop("runPlain", false, false);
        emitLoop("runComplete", true, false);
        emitLoop("runMixed", true, true);
        return finishClass("scalar " + rawResult);
    }

    private void emitLoop(String name, boolean constants, boolean mixed) {
        CallEmitter call = beginLoop(name, mixed ? "(IIJ)V" : "(II)V", constants, FIRST_FREE_LOCAL);
        addressLocal = call.nextLocal();
        startLocal = addressLocal + 2;
        valueLocal = startLocal + 1;
        pushField("resultAddress", long.class);
        if (rawResult != null && rawResult != Primitive.BOOLEAN) {
            pushField("resultStart", int.class);
            rawResult.locate(code);
        }
        code.visitVarInsn(Opcodes.LSTORE, addressLocal);
        pushField("resultStart", int.class);
        code.visitVarInsn(Opcodes.ISTORE, startLocal);
        finishLoop(call, mixed);
    }

    @Override
    void emitRow(CallEmitter call, boolean mixed, Label next) {
        if (mixed) {
            emitRowWithNulls(call, next);
        }
        call.callComplete();
        storeResult(next);
    }

    private void emitRowWithNulls(CallEmitter call, Label next) {
        Label complete = new Label();
        Label uncallable = new Label();
        jumpIfComplete(COMPLETE, complete);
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
}
