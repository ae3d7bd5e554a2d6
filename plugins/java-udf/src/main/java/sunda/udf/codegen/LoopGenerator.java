package sunda.udf.codegen;

import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;
import sunda.spi.internal.HostCall;
import sunda.udf.bind.Overload;

/**
 * Writes one subclass, a method at a time, whose loops call a user's method for each row.
 *
 * <p>A loop checks before each row whether its call is cancelled. That would slow the quickest methods, so their loops
 * leave it to the base class, which checks between ranges of rows.
 */
public abstract class LoopGenerator {
    // Every loop takes its range of rows first.
    protected static final int ROW = 1;
    private static final int END = 2;
    private static final String HOST_CALL = Type.getInternalName(HostCall.class);

    protected final Class<?> owner;
    /** The loops call this method of the user's. */
    private final Overload overload;
    /** This writes the current generated method. */
    protected MethodVisitor code;

    private final ClassWriter output = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    private final Class<?> baseClass;
    private final String base;
    private final boolean checksEachRow;
    private int hostCallLocal;
    /** This local counts the rows as a long, since the JIT takes twice as long over addresses that it makes of an int. */
    private int wideRowLocal;

    /**
     * Starts a subclass of {@code baseClass}, which must have the fields {@code function} and {@code arguments}.
     *
     * @param quick whether the user's method is a {@link QuickMethod}
     */
    protected LoopGenerator(String name, Class<?> baseClass, Class<?> owner, Overload overload, boolean quick) {
        this.owner = owner;
        this.overload = overload;
        this.baseClass = baseClass;
        base = Type.getInternalName(baseClass);
        checksEachRow = !quick || convertsObjects(overload);
        output.visit(Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_SUPER, name, null, base, null);
        code = output.visitMethod(Opcodes.ACC_PUBLIC, "<init>", "()V", null, null);
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitMethodInsn(Opcodes.INVOKESPECIAL, base, "<init>", "()V", false);
        finish(Opcodes.RETURN);
    }

    /** Converting a value that is not a primitive takes time by its size, however quick the method is. */
    private static boolean convertsObjects(Overload overload) {
        Class<?> result = overload.signature().method().getReturnType();
        boolean converts = result != void.class && Primitive.of(result) == null;
        for (int i = 0; i < overload.fits().size(); i++) {
            converts |= Primitive.of(overload.signature()
                            .parameterFor(i, overload.spread())
                            .raw())
                    == null;
        }
        return converts;
    }

    /** Tells whether each row is sure to take mere nanoseconds, conversions included. */
    public final boolean isQuick() {
        return !checksEachRow;
    }

    /** Emits the loop's body, which jumps to {@code next} or falls through. Only a {@code mixed} loop meets nulls. */
    protected abstract void emitRow(CallEmitter call, boolean mixed, Label next);

    protected final void begin(String name, String descriptor) {
        code = output.visitMethod(Opcodes.ACC_PROTECTED, name, descriptor, null, null);
    }

    protected final void finish(int returnOpcode) {
        code.visitInsn(returnOpcode);
        code.visitMaxs(0, 0);
        code.visitEnd();
    }

    protected final CallEmitter beginLoop(String name, String descriptor, boolean constants, int firstFreeLocal) {
        begin(name, descriptor);
        hostCallLocal = firstFreeLocal;
        wideRowLocal = hostCallLocal + 1;
        CallEmitter call = new CallEmitter(code, owner, overload, constants, ROW, wideRowLocal, wideRowLocal + 2);
        if (checksEachRow) {
            code.visitMethodInsn(
                    Opcodes.INVOKESTATIC,
                    HOST_CALL,
                    "current",
                    Type.getMethodDescriptor(Type.getType(HostCall.class)),
                    false);
            code.visitVarInsn(Opcodes.ASTORE, hostCallLocal);
        }
        pushField("function", Object.class);
        pushField("arguments", ArgumentColumns.class);
        call.prologue();
        return call;
    }

    protected final void finishLoop(CallEmitter call, boolean mixed) {
        Label test = new Label();
        Label next = new Label();
        Label done = new Label();
        code.visitVarInsn(Opcodes.ILOAD, ROW);
        code.visitInsn(Opcodes.I2L);
        code.visitVarInsn(Opcodes.LSTORE, wideRowLocal);
        code.visitLabel(test);
        code.visitVarInsn(Opcodes.LLOAD, wideRowLocal);
        code.visitVarInsn(Opcodes.ILOAD, END);
        code.visitInsn(Opcodes.I2L);
        code.visitInsn(Opcodes.LCMP);
        code.visitJumpInsn(Opcodes.IFGE, done);
        code.visitVarInsn(Opcodes.LLOAD, wideRowLocal);
        code.visitInsn(Opcodes.L2I);
        code.visitVarInsn(Opcodes.ISTORE, ROW);
        if (checksEachRow) {
            code.visitVarInsn(Opcodes.ALOAD, hostCallLocal);
            code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, HOST_CALL, "check", "()V", false);
        }
        emitRow(call, mixed, next);
        code.visitLabel(next);
        code.visitVarInsn(Opcodes.LLOAD, wideRowLocal);
        code.visitInsn(Opcodes.LCONST_1);
        code.visitInsn(Opcodes.LADD);
        code.visitVarInsn(Opcodes.LSTORE, wideRowLocal);
        code.visitJumpInsn(Opcodes.GOTO, test);
        code.visitLabel(done);
        finish(Opcodes.RETURN);
    }

    /** Jumps if the current row has no null argument, which its bit in {@code wordLocal} tells. */
    protected final void jumpIfComplete(int wordLocal, Label target) {
        code.visitVarInsn(Opcodes.LLOAD, wordLocal);
        // A shift uses the low six bits of its count, which are the row's place in its word.
        code.visitVarInsn(Opcodes.ILOAD, ROW);
        code.visitInsn(Opcodes.LUSHR);
        code.visitInsn(Opcodes.L2I);
        code.visitInsn(Opcodes.ICONST_1);
        code.visitInsn(Opcodes.IAND);
        code.visitJumpInsn(Opcodes.IFNE, target);
    }

    protected final void pushWideRow() {
        code.visitVarInsn(Opcodes.LLOAD, wideRowLocal);
    }

    protected final void pushField(String name, Class<?> type) {
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitFieldInsn(Opcodes.GETFIELD, base, name, Type.getDescriptor(type));
    }

    /** Ends the class. {@code variant} must name everything besides the overload that the code depends on. */
    protected final GeneratedClass finishClass(String variant) {
        int count = overload.fits().size();
        String key = variant + " " + overload.signature().method().getName()
                + overload.signature().descriptor() + count + overload.spread();
        try {
            return new GeneratedClass(key, baseClass, output.toByteArray());
        } catch (MethodTooLargeException e) {
            throw new PluginException(
                    ErrorKind.UNSUPPORTED, "a call with " + count + " arguments is too long; pass them as an ARRAY");
        }
    }
}
