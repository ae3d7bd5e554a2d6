package sunda.hive.plan;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import sunda.hive.plan.Figures.Figure;

/** Decides what one scan does next. Work that must wait is put aside, and holds no thread. Guarded by the scan's lock. */
final class Crew {
    private final SplitSource scan;
    private final Backlog backlog;
    private final Lanes lanes;

    /** Each worker is in one of the three. */
    private final Queue<Worker> waitingForRoom = new ArrayDeque<>();

    private final Set<Worker> waitingForTurn = new HashSet<>();
    private final Set<Worker> running = new HashSet<>();

    Crew(SplitSource scan, Backlog backlog, Lanes lanes) {
        this.scan = scan;
        this.backlog = backlog;
        this.lanes = lanes;
    }

    /**
     * A host that asks for few splits may be serving a LIMIT, so it gets one worker and no batch ahead of need. Empty
     * directories count as demand, since the host cannot raise its own while it gets nothing.
     */
    void dispatch(int max, int room) {
        for (int resumed = 0; resumed < room && !waitingForRoom.isEmpty(); resumed++) {
            queue(waitingForRoom.remove());
        }
        long demand = max + scan.figures.get(Figure.DIRECTORIES_EMPTY);
        long wanted = Math.min(lanes.workers(), (demand + Backlog.SLICE - 1) / Backlog.SLICE);
        while (room > 0 && workers() < wanted && backlog.hasSlice()) {
            queue(new Worker(scan, backlog.claimSlice()));
        }
        if (backlog.mayLoad() && (demand > Backlog.SLICE || room > 0 && workers() == 0)) {
            List<String> names = backlog.beginBatch(scan.table.catalog.settings.batchSize);
            lanes.warm().submit(scan, () -> backlog.loader.load(scan, names));
        }
    }

    private void queue(Worker worker) {
        waitingForTurn.add(worker);
        (worker.isCold() ? lanes.listing() : lanes.warm()).submit(scan, () -> scan.runTurn(worker));
    }

    /** False if the worker was dismissed while it waited. */
    boolean beginTurn(Worker worker) {
        return waitingForTurn.remove(worker) && running.add(worker);
    }

    void endTurn(Worker worker, boolean done) {
        running.remove(worker);
        if (!done) {
            waitingForRoom.add(worker);
        }
    }

    /** Gives up the workers that are not in a turn, for the caller to close. */
    List<Worker> dismissIdle() {
        List.of(lanes.warm(), lanes.listing(), lanes.metastore()).forEach(lane -> lane.forget(scan));
        waitingForRoom.addAll(waitingForTurn);
        List<Worker> idle = List.copyOf(waitingForRoom);
        waitingForRoom.clear();
        waitingForTurn.clear();
        return idle;
    }

    int workers() {
        return waitingForRoom.size() + waitingForTurn.size() + running.size();
    }

    boolean isDone() {
        return workers() == 0 && backlog.isDone();
    }
}
