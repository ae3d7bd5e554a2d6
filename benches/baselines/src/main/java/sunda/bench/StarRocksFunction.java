package sunda.bench;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import sunda.spi.BatchReader;
import sunda.spi.ColumnWriter;
import sunda.spi.ScalarFunction;

/** StarRocks's technique: a generated static loop over typed arrays of wrappers, which calls the function directly. */
final class StarRocksFunction implements ScalarFunction {
    private final Object function;
    private final Class<?> resultClass;
    /** Takes the function, the array of results and an array for each argument. */
    private final Method loop;

    StarRocksFunction(Object function, Method evaluate) throws NoSuchMethodException {
        this.function = function;
        resultClass = evaluate.getReturnType();
        Class<?>[] parameters = new Class<?>[2 + evaluate.getParameterCount()];
        parameters[0] = function.getClass();
        parameters[1] = resultClass.arrayType();
        for (int i = 2; i < parameters.length; i++) {
            parameters[i] = evaluate.getParameterTypes()[i - 2].arrayType();
        }
        loop = new LoopLoader(function.getClass().getClassLoader())
                .define(generateLoop(evaluate, parameters))
                .getMethod("run", parameters);
    }

    @Override
    public void evaluate(BatchReader arguments, ColumnWriter result) throws ReflectiveOperationException {
        int rows = arguments.rowCount();
        if (rows == 0) {
            return;
        }
        Object[] results = (Object[]) Array.newInstance(resultClass, rows);
        Object[] parameters = new Object[2 + arguments.columnCount()];
        parameters[0] = function;
        parameters[1] = results;
        for (int i = 2; i < parameters.length; i++) {
            parameters[i] = BoxedColumns.box(arguments.column(i - 2), rows, true);
        }
        loop.invoke(null, parameters);
        BoxedColumns.unbox(results, result);
    }

    private static byte[] generateLoop(Method evaluate, Class<?>[] parameters) {
        Type[] types = new Type[parameters.length];
        for (int i = 0; i < types.length; i++) {
            types[i] = Type.getType(parameters[i]);
        }
        ClassWriter output = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        output.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, "TypedLoop", null, "java/lang/Object", null);
        MethodVisitor code = output.visitMethod(
                Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC,
                "run",
                Type.getMethodDescriptor(Type.VOID_TYPE, types),
                null,
                null);
        int row = parameters.length;
        Label test = new Label();
        Label done = new Label();
        code.visitInsn(Opcodes.ICONST_0);
        code.visitVarInsn(Opcodes.ISTORE, row);
        code.visitLabel(test);
        code.visitVarInsn(Opcodes.ILOAD, row);
        code.visitVarInsn(Opcodes.ALOAD, 1);
        code.visitInsn(Opcodes.ARRAYLENGTH);
        code.visitJumpInsn(Opcodes.IF_ICMPGE, done);
        code.visitVarInsn(Opcodes.ALOAD, 1);
        code.visitVarInsn(Opcodes.ILOAD, row);
        code.visitVarInsn(Opcodes.ALOAD, 0);
        for (int i = 2; i < parameters.length; i++) {
            code.visitVarInsn(Opcodes.ALOAD, i);
            code.visitVarInsn(Opcodes.ILOAD, row);
            code.visitInsn(Opcodes.AALOAD);
        }
        code.visitMethodInsn(
                Opcodes.INVOKEVIRTUAL,
                types[0].getInternalName(),
                evaluate.getName(),
                Type.getMethodDescriptor(evaluate),
                false);
        code.visitInsn(Opcodes.AASTORE);
        code.visitIincInsn(row, 1);
        code.visitJumpInsn(Opcodes.GOTO, test);
        code.visitLabel(done);
        code.visitInsn(Opcodes.RETURN);
        code.visitMaxs(0, 0);
        return output.toByteArray();
    }

    private static final class LoopLoader extends ClassLoader {
        LoopLoader(ClassLoader parent) {
            super(parent);
        }

        Class<?> define(byte[] code) {
            return defineClass(null, code, 0, code.length);
        }
    }
}
