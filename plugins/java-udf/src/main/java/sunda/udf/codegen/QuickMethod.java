package sunda.udf.codegen;

import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Visits a class to learn whether one of its methods always takes mere nanoseconds. Such a method has no loop, lock or
 * new array, calls nothing but the JDK's arithmetic and boxing, and starts no other class's static initialiser.
 */
public final class QuickMethod extends ClassVisitor {
    private static final int UNKNOWN_TIME = Opcodes.ACC_SYNCHRONIZED | Opcodes.ACC_NATIVE | Opcodes.ACC_ABSTRACT;
    private static final String JAVA_LANG = "java/lang/";
    private static final Set<String> ARITHMETIC =
            Set.of("Math", "StrictMath", "Boolean", "Byte", "Short", "Integer", "Long", "Float", "Double");

    private final Method method;
    private final Set<String> ownFields = new HashSet<>();
    private boolean quick;

    public QuickMethod(Method method) {
        super(Opcodes.ASM9);
        this.method = method;
    }

    /** This is false unless the method's whole code was visited. */
    public boolean isQuick() {
        return quick;
    }

    @Override
    public FieldVisitor visitField(int access, String name, String descriptor, String signature, Object value) {
        ownFields.add(Type.getInternalName(method.getDeclaringClass()) + "." + name);
        return null;
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        boolean wanted = name.equals(method.getName()) && descriptor.equals(Type.getMethodDescriptor(method));
        return wanted && (access & UNKNOWN_TIME) == 0 ? new Body() : null;
    }

    private static boolean isArithmetic(String owner) {
        return owner.startsWith(JAVA_LANG) && ARITHMETIC.contains(owner.substring(JAVA_LANG.length()));
    }

    private final class Body extends MethodVisitor {
        private final Set<Label> passed = new HashSet<>();
        private boolean slow;

        Body() {
            super(Opcodes.ASM9);
        }

        @Override
        public void visitLabel(Label label) {
            passed.add(label);
        }

        @Override
        public void visitJumpInsn(int opcode, Label target) {
            slow |= passed.contains(target);
        }

        @Override
        public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... targets) {
            visitLookupSwitchInsn(otherwise, null, targets);
        }

        @Override
        public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] targets) {
            slow |= passed.contains(otherwise);
            for (Label target : targets) {
                slow |= passed.contains(target);
            }
        }

        /** A handler can close a loop, and every {@code synchronized} block has one. */
        @Override
        public void visitTryCatchBlock(Label start, Label end, Label handler, String type) {
            slow = true;
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            boolean isStatic = opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC;
            slow |= isStatic && !isArithmetic(owner) && !ownFields.contains(owner + "." + name);
        }

        @Override
        public void visitLdcInsn(Object value) {
            slow |= value instanceof ConstantDynamic;
        }

        @Override
        public void visitIntInsn(int opcode, int operand) {
            slow |= opcode == Opcodes.NEWARRAY;
        }

        @Override
        public void visitTypeInsn(int opcode, String type) {
            slow |= opcode == Opcodes.ANEWARRAY;
        }

        @Override
        public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
            slow = true;
        }

        /** A method that takes an object, such as {@code parseDouble}, takes time by that object's size. */
        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            slow |= !isArithmetic(owner) || descriptor.lastIndexOf(';', descriptor.indexOf(')')) >= 0;
        }

        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            slow = true;
        }

        @Override
        public void visitEnd() {
            quick = !slow;
        }
    }
}
