package acme;

/** Another version of a library that two jars bundle. */
public class Library {
    public int evaluate() {
        return 2;
    }
}
