package sunda.udf.codegen;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;

class QuickMethodTest {
    /** A method's name says whether it is quick. */
    static final class Samples {
        private static long step = 2;
        private long total;

        long quickOwnStatic(long a) {
            return a + step;
        }

        long staticOfAnother(long a) {
            return a + Later.START;
        }

        Long quickBoxes(Long a, Long b) {
            return a == null || b == null ? null : Math.addExact(a, b);
        }

        void quickSwitch(int a) {
            total += switch (a) {
                case 1 -> 5;
                case 2 -> Long.bitCount(total);
                default -> 0;
            };
        }

        void loop(long a) {
            while (total < a) {
                total++;
            }
        }

        void sleep(long a) throws InterruptedException {
            Thread.sleep(a);
        }

        void helper(long a) {
            loop(a);
        }

        synchronized void lockedMethod() {
            total++;
        }

        void lockedBlock() {
            synchronized (Samples.class) {
                total++;
            }
        }

        int array(int a) {
            return new long[a].length;
        }

        double parse(String a) {
            return Double.parseDouble(a);
        }

        String join(String a) {
            return a + total;
        }

        native void elsewhere();
    }

    static final class Later {
        static final long START = System.nanoTime();
    }

    @Test
    void onlyStraightArithmeticIsQuick() throws IOException {
        ClassReader reader = new ClassReader(Samples.class.getName());
        for (Method method : Samples.class.getDeclaredMethods()) {
            QuickMethod visitor = new QuickMethod(method);
            reader.accept(visitor, 0);
            assertThat(visitor.isQuick())
                    .as(method.getName())
                    .isEqualTo(method.getName().startsWith("quick"));
        }
    }
}
