package sunda.bench.lake;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** One format's side of the benchmark, on its own library. Name the subclass {@code Main}, in this package. */
public abstract class Baseline {
    protected Baseline() {}

    /** Makes a table of {@link Row#number} 0 to {@code rows - 1}, at {@code <warehouse>/bench.db/t}. */
    protected abstract void write(Path table, long rows) throws Exception;

    /** Gives every value of {@link Row}'s columns, on this thread. */
    protected abstract void scan(Path table, Cells cells) throws Exception;

    /**
     * Takes {@code write TABLE ROWS}, or {@code bare TABLE} or {@code doris TABLE}. The last two scan once for each line of
     * standard input, and answer with the rows, the nulls and, if the line is {@code sum}, the sum.
     */
    protected final void run(String[] arguments) throws Exception {
        PrintStream answers = System.out;
        // Some libraries print.
        System.setOut(System.err);
        Path table = Path.of(arguments[1]);
        if (arguments[0].equals("write")) {
            write(table, Long.parseLong(arguments[2]));
        } else {
            BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
            for (String request; (request = requests.readLine()) != null; ) {
                Tallied cells = arguments[0].equals("doris") ? new DorisCells() : new BareCells();
                scan(table, cells);
                answers.println(
                        "[" + cells.rows + "," + cells.nulls + "," + (request.equals("sum") ? cells.sum : 0) + "]");
            }
        }
        // The libraries leave threads running.
        System.exit(0);
    }
}
