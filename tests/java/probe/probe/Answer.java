package probe;

/** Calls {@code tests/native/answer.c}. */
final class Answer {
    private Answer() {}

    /** Takes a library's name or its absolute path. */
    @SuppressWarnings("restricted")
    static int from(String library) {
        if (library.startsWith("/")) {
            System.load(library);
        } else {
            System.loadLibrary(library);
        }
        return next();
    }

    private static native int next();
}
