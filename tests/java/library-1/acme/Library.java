package acme;

/** One version of a library that two jars bundle. */
public class Library {
    public int evaluate() {
        return 1;
    }
}
