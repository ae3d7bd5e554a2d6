package sunda.udf;

import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Writes one subclass, a method at a time, whose loops call a user's method for each row. */
abstract class LoopGenerator {
    // Every loop takes its range of rows first.
    static final int ROW = 1;
    private static final int END = 2;

    final Class<?> owner;
    /** The method that the loops call. */
    final Overload overload;
    /** The method being written. */
    MethodVisitor code;

    private final ClassWriter output = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    private final String base;

    /** {@code baseClass} has the fields {@code function} and {@code arguments}. */
    LoopGenerator(String name, Class<?> baseClass, Class<?> owner, Overload overload) {
        this.owner = owner;
        this.overload = overload;
        base = Type.getInternalName(baseClass);
        output.visit(Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_SUPER, name, null, base, null);
        code = output.visitMethod(Opcodes.ACC_PUBLIC, "<init>", "()V", null, null);
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitMethodInsn(Opcodes.INVOKESPECIAL, base, "<init>", "()V", false);
        finish(Opcodes.RETURN);
    }

    /** Ends by jumping to {@code next} or falling through. Only a {@code mixed} loop meets nulls. */
    abstract void emitRow(CallEmitter call, boolean mixed, Label next);

    final void begin(String name, String descriptor) {
        code = output.visitMethod(Opcodes.ACC_PROTECTED, name, descriptor, null, null);
    }

    final void finish(int returnOpcode) {
        code.visitInsn(returnOpcode);
        code.visitMaxs(0, 0);
        code.visitEnd();
    }

    final CallEmitter beginLoop(String name, String descriptor, boolean constants, int firstFreeLocal) {
        begin(name, descriptor);
        CallEmitter call = new CallEmitter(code, owner, overload, constants, ROW, firstFreeLocal);
        pushField("function", Object.class);
        pushField("arguments", ArgumentColumns.class);
        call.prologue();
        return call;
    }

    final void finishLoop(CallEmitter call, boolean mixed) {
        Label test = new Label();
        Label next = new Label();
        Label done = new Label();
        code.visitLabel(test);
        code.visitVarInsn(Opcodes.ILOAD, ROW);
        code.visitVarInsn(Opcodes.ILOAD, END);
        code.visitJumpInsn(Opcodes.IF_ICMPGE, done);
        emitRow(call, mixed, next);
        code.visitLabel(next);
        code.visitIincInsn(ROW, 1);
        code.visitJumpInsn(Opcodes.GOTO, test);
        code.visitLabel(done);
        finish(Opcodes.RETURN);
    }

    /** {@code wordLocal} has a bit for each row that has no null argument. */
    final void jumpIfComplete(int wordLocal, Label target) {
        code.visitVarInsn(Opcodes.LLOAD, wordLocal);
        // A shift uses the low six bits of its count, which are the row's place in its word.
        code.visitVarInsn(Opcodes.ILOAD, ROW);
        code.visitInsn(Opcodes.LUSHR);
        code.visitInsn(Opcodes.L2I);
        code.visitInsn(Opcodes.ICONST_1);
        code.visitInsn(Opcodes.IAND);
        code.visitJumpInsn(Opcodes.IFNE, target);
    }

    final void pushField(String name, Class<?> type) {
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitFieldInsn(Opcodes.GETFIELD, base, name, Type.getDescriptor(type));
    }

    /** {@code variant} is whatever shaped the code besides the overload. */
    final GeneratedClass finishClass(String variant) {
        int count = overload.fits().size();
        String key = variant + " " + overload.signature().descriptor() + count + overload.spread();
        try {
            return new GeneratedClass(key, output.toByteArray());
        } catch (MethodTooLargeException e) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED, "a call with " + count + " arguments is too long; pass them as an ARRAY");
        }
    }
}
