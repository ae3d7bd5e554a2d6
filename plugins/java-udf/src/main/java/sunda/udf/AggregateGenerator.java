package sunda.udf;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** Generates a function's subclass of {@link AggregateCalls}. */
final class AggregateGenerator {
    private static final String NAME = "sunda/udf/generated/Aggregate";
    private static final String BASE = Type.getInternalName(AggregateCalls.class);
    private static final String OBJECT = Type.getDescriptor(Object.class);
    private static final String LOOP_PARAMETERS = "II[I[" + OBJECT;

    // Every loop has the parameters of addMixed, or the first of them.
    private static final int ROW = 1;
    private static final int END = 2;
    private static final int GROUPS = 3;
    private static final int STATES = 4;
    private static final int COMPLETE = 5;
    private static final int GROUP = 7;
    private static final int STATE = 8;
    private static final int FIRST_FREE_LOCAL = 9;

    private final ClassWriter output = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    private final Class<?> owner;
    private final AggregateMethods methods;

    AggregateGenerator(Class<?> owner, AggregateMethods methods) {
        this.owner = owner;
        this.methods = methods;
    }

    GeneratedClass generate() {
        output.visit(Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_SUPER, NAME, null, BASE, null);
        emitConstructor();
        // The loops come first, because they reject parameters that generated code cannot name.
        emitLoop("addPlain", false, false);
        emitLoop("addComplete", true, false);
        emitLoop("addMixed", true, true);
        emitForward("create", methods.create);
        emitForward("destroy", methods.destroy, methods.state);
        emitForward("result", methods.result, methods.state);
        emitUnpacking("add", methods.add.signature());
        if (methods.contract == AggregateContract.DORIS) {
            emitForward("serialize", methods.serialize, methods.state, DataOutputStream.class);
            emitForward("deserialize", methods.deserialize, methods.state, DataInputStream.class);
            emitForward("merge", methods.merge, methods.state, methods.state);
        } else {
            emitSerializeLength();
            emitForward("serialize", methods.serialize, methods.state, ByteBuffer.class);
            emitForward("merge", methods.merge, methods.state, ByteBuffer.class);
        }
        if (methods.reset != null) {
            emitForward("reset", methods.reset, methods.state);
        }
        if (methods.windowUpdate != null) {
            emitUnpacking("windowUpdate", methods.windowUpdate.afterState());
        }
        int count = methods.add.fits().size();
        String key = "aggregate " + methods.add.signature().descriptor() + count + methods.add.spread();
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

    private void emitLoop(String name, boolean constants, boolean mixed) {
        MethodVisitor code = begin(name, "(" + LOOP_PARAMETERS + (mixed ? "J)V" : ")V"));
        CallEmitter call = new CallEmitter(code, owner, methods.add, constants, ROW, FIRST_FREE_LOCAL);
        call.passState(STATE);
        pushField(code, "function", Object.class);
        pushField(code, "arguments", ArgumentColumns.class);
        call.prologue();
        Label test = new Label();
        Label next = new Label();
        Label done = new Label();
        code.visitLabel(test);
        code.visitVarInsn(Opcodes.ILOAD, ROW);
        code.visitVarInsn(Opcodes.ILOAD, END);
        code.visitJumpInsn(Opcodes.IF_ICMPGE, done);
        loadState(code, next);
        if (mixed) {
            Label complete = new Label();
            jumpIfComplete(code, complete);
            call.callWithNulls(next);
            code.visitJumpInsn(Opcodes.GOTO, next);
            code.visitLabel(complete);
        }
        call.callComplete();
        code.visitLabel(next);
        code.visitIincInsn(ROW, 1);
        code.visitJumpInsn(Opcodes.GOTO, test);
        code.visitLabel(done);
        finish(code, Opcodes.RETURN);
    }

    private void loadState(MethodVisitor code, Label skipped) {
        code.visitVarInsn(Opcodes.ALOAD, GROUPS);
        code.visitVarInsn(Opcodes.ILOAD, ROW);
        code.visitInsn(Opcodes.IALOAD);
        code.visitInsn(Opcodes.DUP);
        code.visitVarInsn(Opcodes.ISTORE, GROUP);
        code.visitJumpInsn(Opcodes.IFLT, skipped);
        code.visitVarInsn(Opcodes.ALOAD, STATES);
        code.visitVarInsn(Opcodes.ILOAD, GROUP);
        code.visitInsn(Opcodes.AALOAD);
        cast(code, methods.state);
        code.visitVarInsn(Opcodes.ASTORE, STATE);
    }

    private static void jumpIfComplete(MethodVisitor code, Label target) {
        code.visitVarInsn(Opcodes.LLOAD, COMPLETE);
        // A shift uses the low six bits of its count, which are the row's place in its word.
        code.visitVarInsn(Opcodes.ILOAD, ROW);
        code.visitInsn(Opcodes.LUSHR);
        code.visitInsn(Opcodes.L2I);
        code.visitInsn(Opcodes.ICONST_1);
        code.visitInsn(Opcodes.IAND);
        code.visitJumpInsn(Opcodes.IFNE, target);
    }

    /** A method that casts its parameters to {@code given}, passes them on, and boxes any result. */
    private void emitForward(String name, Signature target, Class<?>... given) {
        Class<?> returned = target.method().getReturnType();
        boolean isVoid = returned == void.class;
        MethodVisitor code = begin(name, "(" + OBJECT.repeat(given.length) + ")" + (isVoid ? "V" : OBJECT));
        pushReceiver(code, target);
        for (int i = 0; i < given.length; i++) {
            code.visitVarInsn(Opcodes.ALOAD, i + 1);
            cast(code, given[i]);
        }
        invoke(code, target);
        if (!isVoid && returned.isPrimitive()) {
            Primitive.of(returned).box(code);
        }
        finish(code, isVoid ? Opcodes.RETURN : Opcodes.ARETURN);
    }

    /** A method that takes a state, and the target's other parameters in an array. */
    private void emitUnpacking(String name, Signature target) {
        MethodVisitor code = begin(name, "(" + OBJECT + "[" + OBJECT + ")V");
        pushReceiver(code, target);
        code.visitVarInsn(Opcodes.ALOAD, 1);
        cast(code, methods.state);
        int index = 0;
        for (Class<?> parameter : target.parameterClasses()) {
            code.visitVarInsn(Opcodes.ALOAD, 2);
            code.visitLdcInsn(index++);
            code.visitInsn(Opcodes.AALOAD);
            if (parameter.isPrimitive()) {
                Primitive.of(parameter).unbox(code);
            } else {
                cast(code, parameter);
            }
        }
        invoke(code, target);
        finish(code, Opcodes.RETURN);
    }

    private void emitSerializeLength() {
        MethodVisitor code = begin("serializeLength", "(" + OBJECT + ")I");
        code.visitVarInsn(Opcodes.ALOAD, 1);
        cast(code, methods.state);
        boolean isInterface = methods.state.isInterface();
        code.visitMethodInsn(
                isInterface ? Opcodes.INVOKEINTERFACE : Opcodes.INVOKEVIRTUAL,
                Type.getInternalName(methods.state),
                "serializeLength",
                "()I",
                isInterface);
        finish(code, Opcodes.IRETURN);
    }

    private void pushReceiver(MethodVisitor code, Signature target) {
        if (!Modifier.isStatic(target.method().getModifiers())) {
            pushField(code, "function", Object.class);
            cast(code, owner);
        }
    }

    private void invoke(MethodVisitor code, Signature target) {
        Method method = target.method();
        code.visitMethodInsn(
                Modifier.isStatic(method.getModifiers()) ? Opcodes.INVOKESTATIC : Opcodes.INVOKEVIRTUAL,
                Type.getInternalName(owner),
                method.getName(),
                target.descriptor(),
                false);
    }

    private MethodVisitor begin(String name, String descriptor) {
        return output.visitMethod(Opcodes.ACC_PROTECTED, name, descriptor, null, null);
    }

    private static void cast(MethodVisitor code, Class<?> type) {
        code.visitTypeInsn(Opcodes.CHECKCAST, Type.getInternalName(type));
    }

    private static void pushField(MethodVisitor code, String name, Class<?> type) {
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitFieldInsn(Opcodes.GETFIELD, BASE, name, Type.getDescriptor(type));
    }

    private static void finish(MethodVisitor code, int returnOpcode) {
        code.visitInsn(returnOpcode);
        code.visitMaxs(0, 0);
        code.visitEnd();
    }
}
