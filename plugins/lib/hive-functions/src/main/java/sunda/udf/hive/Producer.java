package sunda.udf.hive;

/**
 * A thread that takes turns with its caller, so that code which pushes rows can be paused. Only one of the two runs at a
 * time, so the thread may use the caller's batch during its turn.
 */
final class Producer {
    /** Unwinds the thread. It is an Error so that a function's {@code catch (Exception e)} lets it pass. */
    static final class Stopped extends Error {
        private static final long serialVersionUID = 1L;

        Stopped() {
            super("no more rows are wanted", null, false, false);
        }
    }

    private static final long STOP_MILLIS = 5_000;

    private final String name;
    private final HiveInstance.Work body;
    private Thread thread;
    private boolean producing;
    private boolean ended;
    private Throwable failure;
    private volatile boolean stopped;

    Producer(String name, HiveInstance.Work body) {
        this.name = name;
        this.body = body;
    }

    /**
     * Runs the body until it pauses or ends, and returns what it threw, or null. An interrupt stops the body, but this
     * still waits for it, because it may be using the caller's batch.
     */
    synchronized Throwable resume() {
        if (thread == null && !stopped) {
            Thread created = new Thread(this::produce, name);
            created.setDaemon(true);
            created.start();
            thread = created;
        }
        producing = !ended && !stopped;
        notifyAll();
        boolean interrupted = false;
        while (producing) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
                stopped = true;
                thread.interrupt();
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return stopped ? HiveInstance.cancelled() : failure;
    }

    /** For the body: gives the turn back, and waits for the next. */
    synchronized void pause() {
        checkStopped();
        producing = false;
        notifyAll();
        boolean interrupted = false;
        while (!producing && !stopped) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        checkStopped();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    void checkStopped() {
        if (stopped) {
            throw new Stopped();
        }
    }

    /** Ends the thread, between turns. False when the body will not let it end. */
    boolean stop() {
        Thread running;
        synchronized (this) {
            stopped = true;
            notifyAll();
            running = thread;
        }
        if (running == null) {
            return true;
        }
        boolean interrupted = Thread.interrupted();
        try {
            running.join(STOP_MILLIS);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        running.interrupt();
        return !running.isAlive();
    }

    private void produce() {
        Throwable thrown = null;
        try {
            synchronized (this) {
                // Getting the lock means that the caller now waits.
                checkStopped();
            }
            body.run();
        } catch (Throwable e) {
            thrown = e;
        }
        synchronized (this) {
            failure = thrown;
            ended = true;
            producing = false;
            notifyAll();
        }
    }
}
