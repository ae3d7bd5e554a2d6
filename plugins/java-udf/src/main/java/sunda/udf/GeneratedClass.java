package sunda.udf;

import sunda.spi.ColumnReader;
import sunda.spi.ColumnWriter;
import sunda.spi.internal.Memory;

/**
 * The code of a class that calls a user's function. It names the user's classes and holds none, so it serves any loader.
 *
 * @param key equal for two of one function exactly when their code is interchangeable
 */
record GeneratedClass(String key, byte[] code) {
    /** Defines it in a loader of its own, which sees both sides while the function still sees nothing of ours. */
    Class<?> defineOver(ClassLoader functionLoader) {
        return new BridgeLoader(functionLoader).define(code);
    }

    private static final class BridgeLoader extends ClassLoader {
        /** All that generated code may name of ours. */
        private static final Class<?>[] RUNTIME = {
            RowLoop.class,
            ArgumentColumns.class,
            AggregateCalls.class,
            ValueReader.class,
            ValueWriter.class,
            Memory.class,
            ColumnReader.class,
            ColumnWriter.class
        };

        BridgeLoader(ClassLoader functionLoader) {
            super("generated", functionLoader);
        }

        Class<?> define(byte[] code) {
            return defineClass(null, code, 0, code.length);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            for (Class<?> ours : RUNTIME) {
                if (ours.getName().equals(name)) {
                    return ours;
                }
            }
            return super.loadClass(name, resolve);
        }
    }
}
