package sunda.paimon;

import sunda.hadoop.Storage;
import sunda.spi.Cancellation;
import sunda.support.Interruption;

/** One piece of work on a table's files, which another thread may cancel. Its calls come one at a time. */
final class Reading {
    interface Step<T> {
        T run(ReadOnlyFiles files) throws Exception;
    }

    private final Storage storage;
    private final ReadOnlyFiles files;
    private final Interruption interruption = new Interruption();

    /** The caller keeps the storage open. */
    Reading(Storage storage) {
        this.storage = storage;
        files = new ReadOnlyFiles(storage, this::checkCancelled);
    }

    /** For a call that opens, lists or plans. */
    static <T> T once(Storage storage, String doing, Step<T> step) {
        Reading reading = new Reading(storage);
        Cancellation.onCancel(reading::cancel);
        return reading.run(doing, step);
    }

    <T> T run(String doing, Step<T> step) {
        interruption.enter();
        try {
            checkCancelled();
            return step.run(files);
        } catch (Exception e) {
            checkCancelled();
            throw storage.failure(
                    files.completeness()
                            .brokenJson()
                            .map(path -> "parsing " + path)
                            .orElse(doing),
                    e);
        } finally {
            interruption.leave();
        }
    }

    void cancel() {
        interruption.cancel();
    }

    void checkCancelled() {
        interruption.check();
    }
}
