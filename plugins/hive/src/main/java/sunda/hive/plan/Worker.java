package sunda.hive.plan;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import sunda.hive.plan.Figures.Figure;

/** Makes the splits of a slice of directories, in short turns on whichever thread is free. */
final class Worker {
    private static final int STEPS_PER_TURN = 512;

    private final SplitSource scan;
    private final Iterator<Directory> slice;

    private Directory directory;
    private FileSplitter splitter;
    private Listing listing;
    private Iterator<DataFile> cachedFiles = Collections.emptyIterator();
    private Iterator<byte[]> splits = Collections.emptyIterator();

    Worker(SplitSource scan, List<Directory> slice) {
        this.scan = scan;
        this.slice = slice.iterator();
    }

    /** Whether the next turn needs the file system. */
    boolean isCold() {
        return listing != null;
    }

    /** Opens at most one folder, and none in a turn that began warm. Returns whether the slice is done. */
    boolean takeTurn() {
        boolean mayOpen = isCold();
        for (int step = 0; step < STEPS_PER_TURN && scan.hasRoom(); step++) {
            if (splits.hasNext()) {
                scan.offer(splits.next());
            } else if (cachedFiles.hasNext()) {
                split(cachedFiles.next());
            } else if (listing == null) {
                if (!slice.hasNext()) {
                    return true;
                }
                begin(slice.next());
            } else if (listing.opensFolder() && !mayOpen) {
                break;
            } else {
                mayOpen &= !listing.opensFolder();
                list();
            }
        }
        return false;
    }

    private void begin(Directory next) {
        directory = next;
        splitter = null;
        List<DataFile> cached = scan.table.catalog.lists.get(scan.table.key(next.location()));
        if (cached == null) {
            listing = new Listing(scan.table, scan.folders, next);
        } else {
            scan.figures.add(Figure.DIRECTORIES_CACHED, 1);
            cachedFiles = cached.iterator();
        }
    }

    private void list() {
        DataFile file = listing.step();
        if (file != null) {
            scan.figures.add(Figure.FILES_LISTED, 1);
            split(file);
        } else if (listing.ended()) {
            scan.figures.add(Figure.DIRECTORIES_LISTED, 1);
            if (splitter == null) {
                scan.figures.add(Figure.DIRECTORIES_EMPTY, 1);
            }
            scan.unlessStopped(listing::publish);
            close();
        }
    }

    private void split(DataFile file) {
        if (splitter == null) {
            splitter = directory.splitter().get();
        }
        splits = splitter.splits(file);
    }

    /** Never called during another thread's turn. */
    void close() {
        if (listing != null) {
            listing.close();
            listing = null;
        }
    }
}
