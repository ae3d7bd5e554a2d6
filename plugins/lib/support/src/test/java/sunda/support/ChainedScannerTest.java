package sunda.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import sunda.spi.BatchWriter;
import sunda.spi.ErrorKind;
import sunda.spi.Field;
import sunda.spi.PluginException;
import sunda.spi.Scanner;
import sunda.spi.Type;
import sunda.testkit.TestBatch;

class ChainedScannerTest {
    private static final List<Field> COLUMNS = List.of(new Field("id", Type.INT32));

    private final List<String> events = new ArrayList<>();

    @Test
    void readsEverySplitAndClosesEachBeforeTheNext() throws Exception {
        try (Scanner chain = new Chain(new Part("a", 1, 2), new Part("b"), new Part("c", 3))) {
            assertThat(TestBatch.readAll(chain)).containsExactly(List.of(1), List.of(2), List.of(3));
            assertThat(chain.statistics()).isEqualTo(Map.of("rows", 3L));
        }
        assertThat(events).containsExactly("open a", "close a", "open b", "close b", "open c", "close c", "release");
    }

    @Test
    void statisticsCountASplitThatIsLeftUnfinished() throws Exception {
        try (Scanner chain = new Chain(new Part("a", 1), new Part("b", 2, 3))) {
            next(chain);
            next(chain);
            assertThat(chain.statistics()).isEqualTo(Map.of("rows", 2L));
        }
        assertThat(events).endsWith("close b", "release");
    }

    @Test
    void aCancellationReachesOnlyTheOpenSplit() throws Exception {
        try (Scanner chain = new Chain(new Part("a", 1), new Part("b", 2, 3), new Part("c", 4))) {
            next(chain);
            next(chain);
            chain.cancel();
            assertCancelled(chain);
        }
        assertThat(events).containsExactly("open a", "close a", "open b", "cancel b", "close b", "release");
    }

    @Test
    void aCancellationDuringPlanningIsNotLost() throws Exception {
        try (Scanner chain = new Chain(new Part("a", 1)) {
            @Override
            protected Scanner nextScanner() throws Exception {
                cancel();
                return super.nextScanner();
            }
        }) {
            assertCancelled(chain);
        }
        assertThat(events).containsExactly("close a", "release");
    }

    @Test
    void theTableIsReleasedWhenASplitFailsToClose() throws Exception {
        Scanner chain = new Chain(new Part("a", 1, 2) {
            @Override
            public void close() throws IOException {
                throw new IOException("stuck");
            }
        });
        next(chain);
        assertThatThrownBy(chain::close).hasMessage("stuck");
        assertThat(events).containsExactly("open a", "release");
    }

    private static void next(Scanner scanner) throws Exception {
        try (TestBatch batch = new TestBatch(COLUMNS)) {
            scanner.next(batch.writer());
        }
    }

    private static void assertCancelled(Scanner scanner) {
        assertThatThrownBy(() -> next(scanner))
                .isInstanceOfSatisfying(
                        PluginException.class, e -> assertThat(e.kind()).isEqualTo(ErrorKind.CANCELLED));
    }

    private class Chain extends ChainedScanner {
        private final Iterator<Part> parts;

        Chain(Part... parts) {
            this.parts = List.of(parts).iterator();
        }

        @Override
        public List<Field> columns() {
            return COLUMNS;
        }

        @Override
        protected Scanner nextScanner() throws Exception {
            return parts.hasNext() ? parts.next() : null;
        }

        @Override
        protected void release() {
            events.add("release");
        }
    }

    /** Gives one row a batch. */
    private class Part implements Scanner {
        private final String name;
        private final int[] ids;
        private int given;

        Part(String name, int... ids) {
            this.name = name;
            this.ids = ids;
        }

        @Override
        public List<Field> columns() {
            events.add("open " + name);
            return COLUMNS;
        }

        @Override
        public boolean next(BatchWriter batch) {
            if (given < ids.length) {
                batch.column(0).appendLong(ids[given++]);
                batch.endRow();
            }
            return given < ids.length;
        }

        @Override
        public void cancel() {
            events.add("cancel " + name);
        }

        @Override
        public Map<String, Long> statistics() {
            return Map.of("rows", (long) given);
        }

        @Override
        public void close() throws IOException {
            events.add("close " + name);
        }
    }
}
