package sunda.hive.plan;

import java.io.IOException;
import java.util.Optional;
import sunda.hadoop.Storage;
import sunda.spi.Cancellation;

/** Looks into a location on the caller's thread. */
public final class DataFiles {
    private DataFiles() {}

    /** The first file that a scan would find, listing no further. A missing location is an error. */
    public static Optional<DataFile> first(Storage storage, String location, PlanSettings settings) {
        try (Folders folders = new Folders(storage);
                FileWalk walk = new FileWalk(folders, location, settings.recursive, true)) {
            while (!walk.ended()) {
                Cancellation.check();
                DataFile file = walk.step();
                if (file != null) {
                    return Optional.of(file);
                }
            }
            return Optional.empty();
        } catch (IOException | RuntimeException e) {
            throw Folders.failure(storage, location, e);
        }
    }
}
