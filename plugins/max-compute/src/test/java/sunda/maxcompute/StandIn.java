package sunda.maxcompute;

import com.aliyun.odps.PartitionSpec;
import com.google.gson.Gson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import sunda.maxcompute.LoopbackServer.Answer;
import sunda.maxcompute.LoopbackServer.Call;
import sunda.maxcompute.LoopbackServer.Framing;

/**
 * The routes of MaxCompute that the SDK calls, written from the SDK's source, since the service cannot run here.
 * Listings come in pages with empty ones between, and sessions and commits finish only when they are polled.
 */
final class StandIn {
    static final String PROJECT = "shop";
    static final String SECRET = "stand-in-secret";
    private static final int PAGE = 2;
    private static final int ROWS_IN_INDEXED_SPLIT = 7;

    /** Gives another answer than the usual one, which it may also compute, with its effects. */
    interface Fault {
        Answer answer(Call call, LoopbackServer.Handler usual) throws IOException;
    }

    private record Planned(String pattern, AtomicInteger times, Fault fault) {}

    private record Session(
            StoredTable table,
            Map<String, Object> state,
            List<String> columns,
            List<Integer> rows,
            Map<String, byte[]> blocks) {}

    final List<Call> calls = new CopyOnWriteArrayList<>();
    final Map<String, StoredTable> tables = new TreeMap<>();
    volatile int batchRows = 4;
    volatile boolean emptyBatches;

    private final List<Planned> faults = new CopyOnWriteArrayList<>();
    private final Map<String, Session> sessions = new HashMap<>();
    private final BufferAllocator allocator = new RootAllocator();
    private final LoopbackServer server = new LoopbackServer(this::receive);

    StandIn() throws IOException {}

    /** Serves the table of docs/max-compute.md, for trying the plugin by hand, and prints the address. */
    public static void main(String[] arguments) throws IOException {
        StandIn standIn = new StandIn();
        standIn.orders(30);
        System.out.println(standIn.server.url());
    }

    Map<String, String> properties() {
        return new HashMap<>(Map.of(
                "mc.endpoint",
                server.url() + "/api",
                "mc.tunnel_endpoint",
                server.url(),
                "mc.default.project",
                PROJECT,
                "mc.access_key",
                "stand-in-id",
                "mc.secret_key",
                SECRET,
                "mc.region",
                "loopback"));
    }

    /** The name is {@code schema.table} outside the default schema. */
    synchronized StoredTable create(String name, String data, String keys) {
        tables.put(name, new StoredTable(data, keys, allocator));
        return tables.get(name);
    }

    /** Ids from 0, over three days. */
    StoredTable orders(int rows) {
        StoredTable table = create("orders", "id BIGINT; note STRING", "ds STRING");
        for (int id = 0; id < rows; id++) {
            table.add(id, id % 5 == 4 ? null : "note " + id, "2026010" + (1 + id % 3));
        }
        return table;
    }

    /** The pattern matches a method and a path. */
    void inject(String pattern, int times, Fault fault) {
        faults.add(new Planned(pattern, new AtomicInteger(times), fault));
    }

    List<Call> calls(String pattern) {
        return calls.stream().filter(call -> call.line().matches(pattern)).toList();
    }

    void stop() throws IOException {
        server.stop();
    }

    private Answer receive(Call call) throws IOException {
        calls.add(call);
        if (!call.headers().getOrDefault("Authorization", "").startsWith("ODPS stand-in-id")) {
            return Answer.error(403, "Unauthorized");
        }
        for (Planned planned : faults) {
            if (call.line().matches(planned.pattern()) && planned.times().getAndDecrement() > 0) {
                return planned.fault().answer(call, this::route);
            }
        }
        return route(call);
    }

    private synchronized Answer route(Call call) throws IOException {
        String metadata = "/api/projects/" + PROJECT + "/";
        String storage = "/api/storage/v1/projects/" + PROJECT + "/schemas/";
        if (call.path().startsWith(metadata)) {
            return metadata(call, call.path().substring(metadata.length()).split("/"));
        } else if (!call.path().startsWith(storage)) {
            return Answer.error(404, "NoSuchProject");
        }
        String[] parts = call.path().substring(storage.length()).split("/");
        StoredTable table = tables.get(prefix(parts[0]) + parts[2]);
        if (table == null) {
            return Answer.error(404, "NoSuchTable");
        } else if (parts[3].equals("data")) {
            byte[] stream = stream(call, new ArrayList<>());
            return Answer.of(200, stream, stream.length, Framing.CHUNKED);
        } else if (parts[3].equals("commit")) {
            return commit(call);
        } else if (parts.length == 4) {
            return open(call, table);
        }
        Session session = sessions.get(parts[4]);
        return parts.length == 5 ? json(session.state()) : upload(call, session);
    }

    private static String prefix(String schema) {
        return schema == null || schema.equals("default") ? "" : schema + ".";
    }

    private Answer metadata(Call call, String[] parts) {
        if (parts[0].equals("schemas")) {
            Stream<String> names =
                    tables.keySet().stream().map(name -> name.contains(".") ? name.split("\\.")[0] : "default");
            return parts.length == 2
                    ? Answer.of(200, named("Schema", parts[1]))
                    : page(call, "Schemas", names.distinct().map(name -> named("Schema", name)));
        }
        String prefix = prefix(call.query().get("curr_schema"));
        if (parts.length == 1) {
            return page(
                    call,
                    "Tables",
                    tables.keySet().stream()
                            .filter(name -> name.matches(prefix + "\\w+"))
                            .map(name -> named("Table", name.substring(prefix.length()))));
        }
        StoredTable table = tables.get(prefix + parts[1]);
        if (table == null) {
            return Answer.of(404, "<Error><Code>NoSuchObject</Code><Message>Table not found</Message></Error>");
        } else if (call.query().containsKey("partitions")) {
            return page(
                    call,
                    "Partitions",
                    IntStream.range(0, table.rows.getRowCount())
                            .mapToObj(table::partitionOf)
                            .map(StandIn::xml)
                            .distinct());
        }
        return Answer.of(
                200,
                "<Table><Name>" + parts[1] + "</Name><Schema format=\"Json\"><![CDATA[" + table.description()
                        + "]]></Schema></Table>");
    }

    private static String named(String element, String name) {
        return "<" + element + "><Name>" + name + "</Name></" + element + ">";
    }

    private static String xml(PartitionSpec partition) {
        return partition.keys().stream()
                .map(key -> "<Column Name=\"" + key + "\" Value=\"" + partition.get(key) + "\"/>")
                .collect(Collectors.joining("", "<Partition>", "</Partition>"));
    }

    private static Answer page(Call call, String root, Stream<String> entries) {
        List<String> all = entries.toList();
        int page = Integer.parseInt(call.query().getOrDefault("marker", "0"));
        int start = page / 2 * PAGE;
        int end = page % 2 == 0 ? start : Math.min(all.size(), start + PAGE);
        String marker = end == all.size() ? "" : Integer.toString(page + 1);
        return Answer.of(
                200,
                "<" + root + "><Marker>" + marker + "</Marker>" + String.join("", all.subList(start, end)) + "</" + root
                        + ">");
    }

    private Answer open(Call call, StoredTable table) {
        String id = "session-" + sessions.size();
        Map<String, Object> state = new HashMap<>(table.extras);
        state.putAll(Map.of("SessionId", id, "SessionStatus", "NORMAL", "DataSchema", table.sessionSchema()));
        if (call.query().get("session_type").equals("batch_write")) {
            sessions.put(id, new Session(table, state, null, null, new HashMap<>()));
            return json(state);
        }
        List<String> columns = strings(call, "RequiredDataColumns");
        columns.addAll(strings(call, "RequiredPartitionColumns"));
        List<String> partitions = strings(call, "RequiredPartitions");
        List<Integer> rows = IntStream.range(0, table.rows.getRowCount())
                .filter(row -> partitions.isEmpty()
                        || partitions.contains(table.partitionOf(row).toString(false, true)))
                .boxed()
                .toList();
        boolean byRows = call.json()
                .getAsJsonObject("SplitOptions")
                .get("SplitMode")
                .getAsString()
                .equals("RowOffset");
        state.put("RecordCount", byRows ? rows.size() : -1);
        state.put("SplitsCount", byRows ? -1 : (rows.size() + ROWS_IN_INDEXED_SPLIT - 1) / ROWS_IN_INDEXED_SPLIT);
        sessions.put(id, new Session(table, state, columns, rows, null));
        return json(
                table.keys.isEmpty() || partitions.size() > 0
                        ? state
                        : Map.of("SessionId", id, "SessionStatus", "INIT"));
    }

    /** The whole reply to a request for data. {@code ends} receives its length after each batch. */
    synchronized byte[] stream(Call call, List<Integer> ends) throws IOException {
        Map<String, String> query = call.query();
        Session session = sessions.get(query.get("session_id"));
        boolean indexed = query.containsKey("split_index");
        int start = indexed
                ? ROWS_IN_INDEXED_SPLIT * Integer.parseInt(query.get("split_index"))
                : Integer.parseInt(query.get("row_index"));
        int count = indexed ? ROWS_IN_INDEXED_SPLIT : Integer.parseInt(query.get("row_count"));
        List<Integer> rows =
                session.rows().subList(start, Math.min(session.rows().size(), start + count));
        return session.table().read(session.columns(), rows, batchRows, emptyBatches, ends, allocator);
    }

    private Answer upload(Call call, Session session) throws IOException {
        int rows = session.table().load(call.body(), false, allocator);
        String receipt = new Gson()
                .toJson(Map.of(
                        "BlockNumber", call.query().get("block_number"), "WriterStats", Map.of("RecordNum", rows)));
        session.blocks().put(receipt, call.body());
        return json(Map.of("CommitMessage", receipt));
    }

    private Answer commit(Call call) throws IOException {
        Session session = sessions.get(call.query().get("session_id"));
        for (String receipt : strings(call, "CommitMessages")) {
            session.table().load(session.blocks().get(receipt), true, allocator);
        }
        session.state().put("SessionStatus", "COMMITTED");
        return json(Map.of("SessionStatus", "COMMITTING"));
    }

    static List<String> strings(Call call, String key) {
        List<String> strings = new ArrayList<>();
        call.json().getAsJsonArray(key).forEach(element -> strings.add(element.getAsString()));
        return strings;
    }

    private static Answer json(Map<String, Object> value) {
        return Answer.of(200, new Gson().toJson(value));
    }
}
