package sunda.udf.hive;

import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import sunda.spi.FunctionCall;
import sunda.spi.Type;

/**
 * Remembers the result types of calls that have been planned and have not run yet. A Flight client has one statement
 * planned up to three times, and initialising a function may take seconds.
 *
 * <ol>
 *   <li>Many threads may use it at once.
 *   <li>An answer lasts only until its call runs, or for some seconds, because a function may take its type from a file.
 * </ol>
 */
final class Probes {
    /** What a throwaway instance said of its result. */
    record Answer(FunctionCall call, ZoneId zone, Type type, List<String> strings, long nanoTime) {}

    private static final long LIFETIME_NANOS = Duration.ofSeconds(5).toNanos();
    private static final int MAX_ANSWERS = 64;

    /** The oldest answer comes first. */
    private final Deque<Answer> answers = new ArrayDeque<>();

    /** Gives null when the call must be probed. */
    synchronized Answer find(FunctionCall call, ZoneId zone) {
        while (!answers.isEmpty() && System.nanoTime() - answers.peekFirst().nanoTime > LIFETIME_NANOS) {
            answers.removeFirst();
        }
        for (Answer answer : answers) {
            if (answer.zone.equals(zone) && answer.call.equals(call)) {
                return answer;
            }
        }
        return null;
    }

    synchronized Answer add(FunctionCall call, ZoneId zone, HiveInstance probe) {
        if (answers.size() == MAX_ANSWERS) {
            answers.removeFirst();
        }
        answers.add(new Answer(call, zone, probe.resultType(), probe.resultStrings(), System.nanoTime()));
        return answers.peekLast();
    }

    synchronized void forget(Answer used) {
        answers.removeIf(answer -> answer == used);
    }
}
