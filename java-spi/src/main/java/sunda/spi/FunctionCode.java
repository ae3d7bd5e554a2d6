package sunda.spi;

/** A loaded function. Many threads may use it at once. The host closes it after all that was bound from it. */
public interface FunctionCode extends Resource {
    /** Chooses the code for one way of calling. When none fits, or several fit alike, the error lists the candidates. */
    BoundFunction bind(FunctionCall call) throws Exception;
}
