package udf;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Functions that fail, block or strain the JVM. */
public final class Hostile {
    private Hostile() {}

    /** Throws when its text starts with "!". */
    public static class Throwing {
        public String evaluate(String text) {
            if (text.startsWith("!error")) {
                throw new AssertionError(text);
            }
            if (text.startsWith("!")) {
                throw new IllegalStateException(text, new IOException("the root"));
            }
            return text;
        }
    }

    public static class RuntimeInStatic {
        static final int VALUE = Integer.parseInt("boom");

        public int evaluate() {
            return VALUE;
        }
    }

    public static class ErrorInStatic {
        static final int VALUE = fail();

        static int fail() {
            throw new AssertionError("boom");
        }

        public int evaluate() {
            return VALUE;
        }
    }

    public static class RuntimeInConstructor {
        private final int value = Integer.parseInt("boom");

        public int evaluate() {
            return value;
        }
    }

    public static class ErrorInConstructor {
        private final int value = error();

        public int evaluate() {
            return value;
        }
    }

    static int error() {
        throw new AssertionError("boom");
    }

    public static class CatchNulls {
        private volatile Object nothing;

        public int evaluate() {
            int caught = 0;
            for (int i = 0; i < 1_000_000; i++) {
                try {
                    caught -= nothing.hashCode();
                } catch (NullPointerException e) {
                    caught++;
                }
            }
            return caught;
        }
    }

    public static class Recurse {
        public int evaluate() {
            return evaluate() + 1;
        }
    }

    public static class FillHeap {
        public int evaluate() {
            List<long[]> held = new ArrayList<>();
            while (held.add(new long[1 << 14])) {}
            return held.size();
        }
    }

    /** Fills the heap to its last bytes, and keeps it. */
    public static class HoldHeap {
        private static Object[] held;

        public int evaluate() {
            for (int size = 1 << 14; ; size /= 2) {
                try {
                    while (true) {
                        held = new Object[] {held, new long[size]};
                    }
                } catch (OutOfMemoryError full) {
                    if (size == 0) {
                        throw full;
                    }
                }
            }
        }
    }

    public static class Exit {
        public int evaluate(boolean halt) {
            if (halt) {
                Runtime.getRuntime().halt(7);
            }
            System.exit(7);
            return 0;
        }
    }

    public static class Spin {
        public int evaluate() {
            while (true) {
                Thread.onSpinWait();
            }
        }
    }

    public static class Sleep {
        public long evaluate(long millis) throws InterruptedException {
            Thread.sleep(millis);
            return millis;
        }
    }

    /** Leaves a shutdown hook that would write a file, and a thread that never ends. */
    public static class Linger {
        public int evaluate(String file) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> new java.io.File(file).mkdir()));
            Thread sleeper = new Thread(() -> {
                while (true) {
                    java.util.concurrent.locks.LockSupport.park();
                }
            });
            sleeper.setDaemon(false);
            sleeper.start();
            return 1;
        }
    }

    public static class RunTrue {
        public int evaluate() throws IOException, InterruptedException {
            return new ProcessBuilder("true").start().waitFor();
        }
    }

    public static class Print {
        public int evaluate() {
            System.out.println("chatter");
            return 1;
        }
    }

    /** Fails when two threads are in one instance at once. */
    public static class Exclusive {
        private final AtomicBoolean entered = new AtomicBoolean();

        public long evaluate(long value) throws InterruptedException {
            if (entered.getAndSet(true)) {
                throw new IllegalStateException("shared");
            }
            Thread.sleep(1);
            entered.set(false);
            return value;
        }
    }
}
