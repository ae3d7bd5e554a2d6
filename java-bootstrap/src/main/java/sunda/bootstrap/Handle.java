package sunda.bootstrap;

/** Something that Rust holds by number. Rust closes it once, after its children and never during a call to it. */
interface Handle {
    LoadedPlugin plugin();

    /** Called from another thread than the one that runs the handle's call, if any is running. */
    default void cancel() throws Exception {}

    void close() throws Exception;
}
