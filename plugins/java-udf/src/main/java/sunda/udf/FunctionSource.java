package sunda.udf;

import java.util.function.Function;

/** Where one definition's instances get their class: decides who shares a loader. Immutable. */
final class FunctionSource {
    private final FunctionClass shared;
    private final FunctionLoader loader;
    private final boolean staticLoad;

    /** Runs none of the function's code. */
    FunctionSource(FunctionLoader loader, boolean staticLoad) {
        this.loader = loader;
        this.staticLoad = staticLoad;
        shared = new FunctionClass(loader, false);
    }

    /** The class to look at when binding, which must not be initialised for that. */
    FunctionClass inspected() {
        return shared;
    }

    /** Makes an instance under its class's loader: the shared one with {@code static_load}, else a copy of its own. */
    <T> T instantiate(Function<FunctionClass, T> maker) {
        FunctionClass function = staticLoad ? shared : new FunctionClass(loader.fresh(), true);
        ClassLoader previous = function.enter();
        try {
            return maker.apply(function);
        } catch (Throwable e) {
            function.release();
            if (e instanceof LinkageError) {
                function.rejectMissingClass(e);
            }
            throw e;
        } finally {
            Thread.currentThread().setContextClassLoader(previous);
        }
    }
}
