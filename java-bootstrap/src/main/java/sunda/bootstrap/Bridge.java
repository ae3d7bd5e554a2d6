package sunda.bootstrap;

import sunda.spi.internal.Memory;

/** The one method that Rust calls. The numbers and encodings are mirrored by {@code src/call/protocol.rs}. */
final class Bridge {
    private static final Operation[] OPERATIONS = Operation.values();
    private static final byte[] YES = Encoder.success().flag(true).toBytes();
    private static final byte[] NO = Encoder.success().flag(false).toBytes();

    static {
        // The very first call reads its frame, which may take the foreign memory API.
        JdkAccess.allowNativeAccess();
        new Warmup().start();
    }

    private Bridge() {}

    /**
     * Runs an operation on a handle, or for a signal, an interrupt or a stop on the thread of that number.
     *
     * @param request the encoded arguments, or null when there are none
     * @param frame the address of the call's {@link Frame}
     * @return null for a success with nothing to say; otherwise an encoded reply or failure
     */
    static byte[] call(int operation, long handle, byte[] request, long frame) {
        Operation step = OPERATIONS[operation];
        if (step == Operation.SIGNAL || step == Operation.INTERRUPT || step == Operation.STOP) {
            HostThread target = HostThread.numbered(handle);
            return target != null && target.deliver(step, Memory.getLong(frame + Frame.CALL)) ? YES : NO;
        }
        HostThread host = HostThread.current(Memory.getLong(frame + Frame.THREAD));
        if (step != Operation.SETTLE) {
            return run(step, handle, request, frame, host);
        } else if (host != null) {
            host.settle();
        }
        return null;
    }

    private static byte[] run(Operation operation, long handle, byte[] request, long frame, HostThread host) {
        Thread thread = Thread.currentThread();
        ClassLoader contextLoader = thread.getContextClassLoader();
        String outerPlugin = null;
        Call call = null;
        // The start runs while the meter is being readied, and nobody asks what it allocated.
        boolean isMetered = operation != Operation.START;
        long allocatedBefore = isMetered ? AllocationMeter.read() : 0;
        try {
            if (host != null) {
                host.enter();
            }
            // Taken out before anything is allocated, so that closing frees memory even on a full heap.
            Handle target = operation == Operation.CLOSE ? Handles.remove(handle) : Handles.get(handle);
            outerPlugin = CurrentPlugin.ofThread();
            if (target != null) {
                target.plugin().enter(thread);
            }
            call = operation == Operation.CLOSE ? Call.forClosing(target, frame) : new Call(target, request, frame);
            if (host != null) {
                host.expose(call);
            }
            if (operation == Operation.CLOSE) {
                target.close();
                return null;
            }
            dispatch(operation, call);
            return call.finish();
        } catch (Throwable failure) {
            return Failures.encode(failure);
        } finally {
            if (call != null) {
                call.release();
            }
            thread.setContextClassLoader(contextLoader);
            CurrentPlugin.restore(outerPlugin);
            if (host != null) {
                host.leave();
            }
            // An interrupt belongs to the call that it was aimed at.
            Thread.interrupted();
            Memory.putLong(frame + Frame.ALLOCATED, isMetered ? AllocationMeter.read() - allocatedBefore : 0);
        }
    }

    private static void dispatch(Operation operation, Call call) throws Throwable {
        switch (operation) {
            case START -> Startup.run(call.request());
            case CANCEL -> call.target(Handle.class).cancel();
            case READ_JVM -> JvmReadings.read(call);
            case DIAGNOSE -> Diagnostics.run(call);
            case LOAD_PLUGIN -> LoadedPlugin.load(call);
            case LOAD_FUNCTION -> FunctionCalls.load(call);
            case RENEW_FUNCTION -> FunctionCalls.renew(call);
            case BIND_FUNCTION -> FunctionCalls.bind(call);
            case NEW_SCALAR -> FunctionCalls.newScalar(call);
            case EVALUATE -> call.target(ScalarHandle.class).evaluate(call);
            case NEW_AGGREGATE -> FunctionCalls.newAggregate(call);
            case UPDATE_GROUPS, MERGE_GROUPS, EMIT_STATES, EMIT_RESULTS, OPEN_PARTITION, EVALUATE_FRAME ->
                call.target(AggregateHandle.class).run(operation, call);
            case NEW_TABLE -> FunctionCalls.newTable(call);
            case EXPAND -> call.target(TableHandle.class).expand(call);
            case OPEN_SCANNER -> ScannerHandle.open(call);
            case SCANNER_COLUMNS -> call.target(ScannerHandle.class).columns(call);
            case SCANNER_NEXT -> call.target(ScannerHandle.class).next(call);
            case SCANNER_CONSTANTS -> call.target(ScannerHandle.class).constants(call);
            case SCANNER_READ_FILE -> call.target(ScannerHandle.class).readFile(call);
            case SCANNER_SKIP -> call.target(ScannerHandle.class).skip(call);
            case SCANNER_STATISTICS -> call.target(ScannerHandle.class).statistics(call);
            case OPEN_CATALOG -> CatalogCalls.open(call);
            case LIST_SCHEMAS -> CatalogCalls.schemas(call);
            case LIST_TABLES -> CatalogCalls.tables(call);
            case RESOLVE_TABLE -> CatalogCalls.table(call);
            case OPEN_TABLE -> CatalogCalls.openTable(call);
            case PLAN_SCAN -> CatalogCalls.plan(call);
            case AWAIT_SPLITS -> CatalogCalls.awaitSplits(call);
            case NEXT_SPLITS -> CatalogCalls.nextSplits(call);
            case RESOLVE_QUERY -> CatalogCalls.query(call);
            case RESOLVE_VERSION -> CatalogCalls.version(call);
            case RESOLVE_SYSTEM_TABLE -> CatalogCalls.systemTable(call);
            case RESOLVE_SUMMARY -> CatalogCalls.summary(call);
            case RESOLVE_TOP -> CatalogCalls.top(call);
            case REFRESH_TABLE -> CatalogCalls.refresh(call);
            case READ_PRIMARY_KEY -> CatalogCalls.primaryKey(call);
            case COUNT_ROWS -> CatalogCalls.countRows(call);
            case PLAN_WRITE -> CatalogCalls.planWrite(call);
            case PLAN_OVERWRITE -> CatalogCalls.planOverwrite(call);
            case PLAN_UPSERT -> CatalogCalls.planUpsert(call);
            case PLAN_CREATE -> CatalogCalls.planCreate(call);
            case RUN_STATEMENT -> CatalogCalls.execute(call);
            case CONNECT -> ConnectionCalls.connect(call);
            case READ_ATTRIBUTE -> ConnectionCalls.attribute(call);
            case SET_ATTRIBUTE -> ConnectionCalls.setAttribute(call);
            case EXECUTE -> ConnectionCalls.execute(call);
            case DESCRIBE_STATEMENT -> ConnectionCalls.describe(call);
            case REPEAT -> ConnectionCalls.repeat(call);
            case INGEST -> ConnectionCalls.ingest(call);
            case COUNT_CHANGES -> ConnectionCalls.changedRows(call);
            case END_TRANSACTION -> ConnectionCalls.endTransaction(call);
            case BROWSE_SCHEMAS -> ConnectionCalls.schemas(call);
            case BROWSE_TABLES -> ConnectionCalls.tables(call);
            case BROWSE_TABLE_TYPES -> ConnectionCalls.tableTypes(call);
            case BROWSE_TABLE -> ConnectionCalls.details(call);
            case EXPORT_FUNCTION -> PortableCalls.ofFunction(call);
            case EXPORT_PLAN -> PortableCalls.ofPlan(call);
            case OPEN_STORE -> StorageCalls.open(call);
            case STAT_FILE -> StorageCalls.stat(call);
            case LIST_FILES -> StorageCalls.list(call);
            case READ_FILE -> StorageCalls.read(call);
            case CREATE_FILE -> StorageCalls.create(call);
            case APPEND_FILE -> StorageCalls.append(call);
            case COMMIT_FILE -> StorageCalls.commit(call);
            case RENAME_FILE -> StorageCalls.rename(call);
            case DELETE_FILE -> StorageCalls.delete(call);
            case OPEN_WRITER -> WriterHandle.open(call);
            case WRITE -> call.target(WriterHandle.class).write(call);
            case COMMIT -> call.target(WriterHandle.class).commit();
        }
    }
}
