package sunda.maxcompute;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;

/** The body of a reply, read with a timeout. Closing it from any thread ends a read that is waiting. */
final class ReplyBody extends InputStream implements HttpResponse.BodySubscriber<InputStream> {
    /** One of: some bytes, a failure, or neither, which is the end. */
    private record Arrival(List<ByteBuffer> buffers, Throwable failure) {}

    private final int timeoutSeconds;
    private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private final Deque<ByteBuffer> unread = new ArrayDeque<>();
    private boolean ended;
    private volatile boolean closed;

    ReplyBody(int timeoutSeconds) {
        this.timeoutSeconds = timeoutSeconds;
    }

    /** Whether a read has found no more bytes. */
    boolean wasReadPastEnd() {
        return ended;
    }

    @Override
    public int read() throws IOException {
        return fill() ? unread.getFirst().get() & 0xff : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, unread.getFirst().remaining());
        unread.getFirst().get(target, offset, count);
        return count;
    }

    private boolean fill() throws IOException {
        while (!ended) {
            if (closed) {
                throw new IOException("the reply was closed");
            } else if (unread.isEmpty()) {
                receive();
            } else if (unread.getFirst().hasRemaining()) {
                return true;
            } else {
                unread.removeFirst();
            }
        }
        return false;
    }

    private void receive() throws IOException {
        Arrival arrival;
        try {
            arrival = arrivals.poll(timeoutSeconds, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        if (arrival == null) {
            throw new HttpTimeoutException("the reply stalled for " + timeoutSeconds + " s (mc.read_timeout)");
        } else if (arrival.failure() != null) {
            throw new IOException("the reply was cut short", arrival.failure());
        } else if (arrival.buffers() == null) {
            ended = true;
        } else {
            unread.addAll(arrival.buffers());
            subscription.thenAccept(source -> source.request(1));
        }
    }

    @Override
    public void close() {
        closed = true;
        arrivals.add(new Arrival(List.of(), null));
        subscription.thenAccept(Flow.Subscription::cancel);
    }

    @Override
    public CompletionStage<InputStream> getBody() {
        return CompletableFuture.completedStage(this);
    }

    @Override
    public void onSubscribe(Flow.Subscription source) {
        subscription.complete(source);
        source.request(1);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        arrivals.add(new Arrival(buffers, null));
    }

    @Override
    public void onError(Throwable failure) {
        arrivals.add(new Arrival(null, failure));
    }

    @Override
    public void onComplete() {
        arrivals.add(new Arrival(null, null));
    }
}
