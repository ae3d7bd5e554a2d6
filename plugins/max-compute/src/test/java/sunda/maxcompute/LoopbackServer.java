package sunda.maxcompute;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** HTTP on raw sockets, so that a test can end a reply in any way. Each connection carries one request. */
final class LoopbackServer {
    /** The SDK demands these of a schema's description. */
    private static final String DATES =
            "Last-Modified: Thu, 01 Jan 2026 00:00:00 GMT\r\nx-odps-creation-time: Thu, 01 Jan 2026 00:00:00 GMT\r\n";

    record Call(String method, String path, Map<String, String> query, Map<String, String> headers, byte[] body) {
        JsonObject json() {
            return JsonParser.parseString(new String(body, UTF_8)).getAsJsonObject();
        }

        String line() {
            return method + " " + path;
        }
    }

    enum Framing {
        CONTENT_LENGTH,
        CHUNKED,
        UNTIL_CLOSE
    }

    /** What goes on the wire; then the connection closes, or with {@code stalls} stays silent until the client leaves. */
    record Answer(byte[] wire, boolean stalls) {
        static final Answer HANG_UP = new Answer(new byte[0], false);
        static final Answer SILENCE = new Answer(new byte[0], true);

        static Answer of(int status, String body) {
            byte[] bytes = body.getBytes(UTF_8);
            return of(status, bytes, bytes.length, Framing.CONTENT_LENGTH);
        }

        static Answer error(int status, String code) {
            return of(status, new Gson().toJson(Map.of("Code", code, "Message", "said the stand-in")));
        }

        /** Sends only the first {@code sent} bytes of the body. */
        static Answer of(int status, byte[] body, int sent, Framing framing) {
            String head = "HTTP/1.1 " + status + " Status\r\nConnection: close\r\n" + DATES
                    + switch (framing) {
                        case CONTENT_LENGTH -> "Content-Length: " + body.length + "\r\n\r\n";
                        case CHUNKED -> "Transfer-Encoding: chunked\r\n\r\n" + Integer.toHexString(sent) + "\r\n";
                        case UNTIL_CLOSE -> "\r\n";
                    };
            ByteArrayOutputStream wire = new ByteArrayOutputStream();
            wire.writeBytes(head.getBytes(UTF_8));
            wire.write(body, 0, sent);
            if (framing == Framing.CHUNKED) {
                wire.writeBytes((sent == body.length ? "\r\n0\r\n\r\n" : "\r\n").getBytes(UTF_8));
            }
            return new Answer(wire.toByteArray(), false);
        }

        Answer stalling() {
            return new Answer(wire, true);
        }
    }

    interface Handler {
        Answer answer(Call call) throws IOException;
    }

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
    private final ExecutorService threads = Executors.newCachedThreadPool();

    LoopbackServer(Handler handler) throws IOException {
        threads.submit(() -> {
            while (true) {
                Socket socket = listener.accept();
                threads.execute(() -> serve(socket, handler));
            }
        });
    }

    String url() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    void stop() throws IOException {
        listener.close();
        threads.shutdownNow();
    }

    private static void serve(Socket socket, Handler handler) {
        try (socket) {
            InputStream in = new BufferedInputStream(socket.getInputStream());
            Answer answer = handler.answer(read(in));
            socket.getOutputStream().write(answer.wire());
            if (answer.stalls()) {
                in.readAllBytes();
            }
        } catch (IOException e) {
            // The client left, which some tests make it do.
        }
    }

    private static Call read(InputStream in) throws IOException {
        String[] first = line(in).split(" ");
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = line(in); !line.isEmpty(); line = line(in)) {
            String[] pair = line.split(":", 2);
            headers.put(pair[0], pair[1].trim());
        }
        URI uri = URI.create(first[1]);
        Map<String, String> query = new HashMap<>();
        for (String part : Objects.toString(uri.getRawQuery(), "").split("&")) {
            String[] pair = part.split("=", 2);
            query.put(pair[0], pair.length == 1 ? "" : URLDecoder.decode(pair[1], UTF_8));
        }
        byte[] body = in.readNBytes(Integer.parseInt(headers.getOrDefault("Content-Length", "0")));
        return new Call(first[0], uri.getPath(), query, headers, body);
    }

    private static String line(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c = in.read(); c != '\n'; c = in.read()) {
            if (c < 0) {
                throw new IOException("the request ended early");
            }
            line.append((char) c);
        }
        return line.toString().trim();
    }
}
