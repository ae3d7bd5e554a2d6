package udf;

import java.util.ServiceLoader;
import java.util.function.Supplier;

/** Functions that show what their class loader sees. */
public final class Loading {
    private Loading() {}

    public static class ProviderA implements Supplier<String> {
        @Override
        public String get() {
            return "A";
        }
    }

    public static class ProviderB implements Supplier<String> {
        @Override
        public String get() {
            return "B";
        }
    }

    /** Looks a service up through the context class loader, at each stage of its life. */
    public static class Service {
        private static final String IN_STATIC = find();
        private final String inConstructor = find();

        private static String find() {
            return String.valueOf(
                    ServiceLoader.load(Supplier.class).iterator().next().get());
        }

        public String evaluate() {
            return IN_STATIC + inConstructor + find();
        }
    }

    public static class Sees {
        public boolean evaluate(String name) {
            try {
                return Class.forName(name, false, getClass().getClassLoader()) != null;
            } catch (ClassNotFoundException e) {
                return false;
            }
        }
    }

    public static class NeedsLibrary {
        public int evaluate() {
            return new acme.Library().evaluate();
        }
    }
}
