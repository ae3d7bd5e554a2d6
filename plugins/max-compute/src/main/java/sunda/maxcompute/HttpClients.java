package sunda.maxcompute;

import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The plugin's connections and their threads. A client has one connect timeout, so there is one for each in use. */
final class HttpClients {
    private final Map<Integer, HttpClient> byConnectSeconds = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "max-compute-http");
        thread.setDaemon(true);
        return thread;
    });

    HttpClient get(int connectSeconds) {
        return byConnectSeconds.computeIfAbsent(
                connectSeconds,
                seconds -> HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .followRedirects(HttpClient.Redirect.NEVER)
                        .connectTimeout(Duration.ofSeconds(seconds))
                        .executor(threads)
                        .build());
    }

    void stop() throws ReflectiveOperationException {
        // Before Java 21 a client cannot be closed: its selector thread ends when it is collected.
        if (Runtime.version().feature() >= 21) {
            for (HttpClient client : byConnectSeconds.values()) {
                HttpClient.class.getMethod("shutdownNow").invoke(client);
            }
        }
        byConnectSeconds.clear();
        threads.shutdownNow();
    }
}
